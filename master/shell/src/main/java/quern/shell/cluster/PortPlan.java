package quern.shell.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * The loopback ports of a local cluster.
 *
 * @param web one for each master
 */
record PortPlan(List<Integer> masters, List<Integer> web, List<Integer> nodes) {
    static final PortPlan NONE = new PortPlan(List.of(), List.of(), List.of());

    PortPlan grownTo(int masterCount, int nodeCount) {
        List<Integer> used = all();
        return new PortPlan(
                revise(masters, masterCount, _ -> true, used),
                revise(web, masterCount, _ -> true, used),
                revise(nodes, nodeCount, _ -> true, used));
    }

    /** For a cluster that is down. Several masters know each other by their addresses, so theirs stay. */
    PortPlan offTakenPorts() {
        List<Integer> used = all();
        return new PortPlan(
                masters.size() > 1 ? masters : revise(masters, masters.size(), Ports::isFree, used),
                revise(web, web.size(), Ports::isFree, used),
                revise(nodes, nodes.size(), Ports::isFree, used));
    }

    private List<Integer> all() {
        return new ArrayList<>(
                Stream.of(masters, web, nodes).flatMap(List::stream).toList());
    }

    private static List<Integer> revise(List<Integer> old, int count, IntPredicate keeps, List<Integer> used) {
        List<Integer> ports = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int port = i < old.size() && keeps.test(old.get(i)) ? old.get(i) : Ports.choose(used);
            ports.add(port);
            used.add(port);
        }
        return ports;
    }
}
