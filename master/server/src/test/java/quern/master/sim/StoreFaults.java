package quern.master.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import quern.common.cluster.OperatorProtocol.Drain;
import quern.common.cluster.OperatorProtocol.Forget;
import quern.common.cluster.OperatorProtocol.Rebalance;
import quern.common.cluster.OperatorProtocol.Undrain;
import quern.common.rpc.Request;
import quern.master.sim.SimProcess.Weather;

/** Does at random what befalls clusters, and what operators do to them. Each seed has a mix of its own. */
final class StoreFaults {
    private final SimCluster cluster;
    private final Timeline timeline;
    private final Custody custody;
    private final SimProcess operator;
    private final List<Consumer<SimChunkServer>> mix = new ArrayList<>();
    private final int meanGapMillis;
    private boolean over;

    StoreFaults(SimCluster cluster, Custody custody) {
        this.cluster = cluster;
        this.timeline = cluster.timeline();
        this.custody = custody;
        operator = cluster.newProcess();
        meanGapMillis = 1000 + timeline.random().nextInt(5000);
        List<Consumer<SimChunkServer>> all = List.of(
                this::crash,
                node -> disturb(node, process -> process.pause(outage())),
                node -> disturb(node, process -> process.mute(outage())),
                node -> disturb(node, process -> process.deafen(outage())),
                node -> disturb(node, SimProcess::dropConnection),
                this::damageReplica,
                this::loseDisk,
                SimChunkServer::scrub,
                _ -> crashMaster(),
                _ -> cluster.master().pause(outage() / 2),
                node -> operate(new Drain(node.ref().id())),
                node -> operate(new Undrain(node.ref().id())),
                node -> operate(new Forget(node.ref().id())),
                _ -> operate(new Rebalance()));
        mix.add(timeline.pick(all));
        all.stream().filter(_ -> timeline.chance(0.6)).forEach(mix::add);
        cluster.setWeather(new Weather(rate(0.01), rate(0.05), rate(0.2)));
        strike();
    }

    /** Ends the faults and starts what is down. Pauses and late messages run their course. */
    void end() {
        over = true;
        cluster.setWeather(Weather.CALM);
        cluster.master().start();
        cluster.nodes().forEach(SimChunkServer::start);
    }

    private double rate(double highest) {
        return timeline.chance(0.3) ? 0 : timeline.random().nextDouble(highest);
    }

    /** Some are over before the master minds, and some outlast the repair delay. */
    private int outage() {
        return timeline.random().nextInt(timeline.chance(0.6) ? 3000 : 30_000);
    }

    private void strike() {
        timeline.after(timeline.random().nextInt(2 * meanGapMillis), () -> {
            if (!over) {
                timeline.pick(mix).accept(timeline.pick(cluster.nodes()));
                strike();
            }
        });
    }

    private void crash(SimChunkServer node) {
        node.kill();
        timeline.after(outage(), node::start);
    }

    private void crashMaster() {
        cluster.master().crash();
        timeline.after(outage() / 4, cluster.master()::start);
    }

    private static void disturb(SimChunkServer node, Consumer<SimProcess> fault) {
        if (node.isUp()) {
            fault.accept(node.process());
        }
    }

    private void damageReplica(SimChunkServer node) {
        List<Long> candidates = node.chunks().stream().filter(custody::mayHarm).toList();
        if (!candidates.isEmpty()) {
            long chunk = timeline.pick(candidates);
            custody.harmed(chunk);
            node.damage(chunk);
        }
    }

    private void loseDisk(SimChunkServer node) {
        for (long chunk : List.copyOf(node.chunks())) {
            if (custody.mayHarm(chunk) && timeline.chance(0.5)) {
                custody.harmed(chunk);
                node.lose(chunk);
            }
        }
    }

    private void operate(Request<?> request) {
        operator.send(request, _ -> {}, _ -> {});
    }
}
