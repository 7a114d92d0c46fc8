package quern.faults.masters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import quern.common.cluster.Home;
import quern.common.io.FileTrees;
import quern.common.rpc.Address;
import quern.common.rpc.Secret;
import quern.harness.Host;
import quern.harness.Hosts;
import quern.harness.Running;

/** Three masters and two nodes, each on a host of its own. Nodes and users are only ever told of the first master. */
final class Group implements AutoCloseable {
    static final int NODES = 2;

    final Hosts hosts = new Hosts();
    final List<Host> masters = new ArrayList<>();
    final List<Host> nodes = new ArrayList<>();

    private record Run(Host host, Running process) {}

    private final Path root;
    private final Secret secret = Secret.generate();
    private final Address first;
    private final List<Run> runs = new ArrayList<>();

    Group(Path root) throws IOException {
        this.root = root;
        secret.write(root.resolve("secret"));
        Stream.of("master1", "master2", "master3").map(hosts::add).forEach(masters::add);
        first = address(masters.getFirst());
        for (int number = 1; number <= NODES; number++) {
            nodes.add(hosts.add("node" + number));
        }
        masters.forEach(this::startMaster);
        nodes.forEach(this::startNode);
    }

    static Address address(Host master) {
        return new Address(master.address(), 7420);
    }

    Host masterAt(Address address) {
        return masters.stream()
                .filter(master -> address(master).equals(address))
                .findFirst()
                .orElseThrow();
    }

    List<Host> mastersBut(Host one) {
        return masters.stream().filter(master -> !master.equals(one)).toList();
    }

    RemoteUser addUser(String name, long seed) throws IOException {
        Home home = new Home(root.resolve(name));
        home.makeCurrent(List.of(first), secret);
        return new RemoteUser(hosts.add(name), home, seed);
    }

    void startMaster(Host host) {
        String all = Address.join(masters.stream().map(Group::address).toList());
        start(host, "master", "--masters", all, "--set", "replicas=" + NODES);
    }

    void startNode(Host host) {
        start(host, "node", "--master", first, "--set", "slots=1", "--set", "runner-memory=256MiB");
    }

    /** Starts an empty master on a new host, in the place of one that is gone for good. */
    void replace(Host gone) {
        Host successor = hosts.add(gone + "-successor");
        masters.set(masters.indexOf(gone), successor);
        startMaster(successor);
    }

    void wipe(Host host) throws IOException {
        FileTrees.delete(root.resolve(host.name()));
    }

    private void start(Host host, Object... words) {
        Stream<Object> common = Stream.of(
                "--dir",
                root.resolve(host.name()),
                "--listen",
                host.address(),
                "--secret-file",
                root.resolve("secret"));
        runs.add(new Run(
                host,
                host.quern(
                        root.resolve("home-of-" + host),
                        Stream.concat(Stream.of(words), common).toArray())));
    }

    @Override
    public void close() {
        hosts.close();
        // The logs land in the test's report.
        runs.forEach(run ->
                System.out.println("== " + run.host() + "\n" + run.process().err()));
    }
}
