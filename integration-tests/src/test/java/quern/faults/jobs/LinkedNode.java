package quern.faults.jobs;

import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.common.rpc.Address;
import quern.harness.Cluster;
import quern.harness.Running;

/** One more node of a cluster, all of whose traffic with the master, and from other nodes, runs over links. */
final class LinkedNode implements AutoCloseable {
    private static final Pattern STARTED = Pattern.compile("Node (\\S+) listens on (\\S+)\\.\n");

    final Link master;
    final Link peers;

    private final Running process;

    LinkedNode(Cluster cluster, Object... options) throws IOException {
        Address masterAddress = cluster.master().address();
        CompletableFuture<Address> listening = new CompletableFuture<>();
        master = new Link(() -> masterAddress);
        peers = new Link(listening::join);
        Path disk = cluster.home().directory().resolve("linked");
        process = cluster.spawn(Fixtures.words(
                "node",
                "--master",
                master.address(),
                "--dir",
                disk,
                "--listen",
                "127.0.0.1:0",
                "--advertise",
                peers.address(),
                options));
        listening.complete(Address.parse(started().group(2)));
    }

    private Matcher started() {
        Matcher started = STARTED.matcher("");
        eventually().until(() -> started.reset(process.err()).find());
        return started;
    }

    String id() {
        return started().group(1);
    }

    /** Kills the node with signal 9. What its links held back is lost. */
    @Override
    public void close() throws IOException {
        process.close();
        master.close();
        peers.close();
        System.out.println("== linked node\n" + process.err());
    }
}
