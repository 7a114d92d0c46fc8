package quern.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import quern.common.cluster.ClusterStatus;
import quern.common.rpc.Address;
import quern.shell.cluster.Member;
import quern.shell.cluster.Processes;

/** One master or node of a {@link Cluster}, across its restarts. */
public final class Daemon {
    private final Quern quern;
    private final Member member;

    Daemon(Quern quern, Member member) {
        this.quern = quern;
        this.member = member;
    }

    /** The master's data, or the parent of a node's directories disk1, disk2 and so on. */
    public Path directory() {
        return member.directory();
    }

    boolean isMaster() {
        return member.isMaster();
    }

    public Address address() {
        return member.address();
    }

    public Optional<ProcessHandle> process() {
        return member.process();
    }

    /** What the master says of this node now. */
    public ClusterStatus.Node status() {
        return quern.status().nodes().stream()
                .filter(node -> node.address().equals(address()))
                .min(Comparator.comparing(ClusterStatus.Node::state))
                .orElseThrow();
    }

    public String log() {
        try {
            return Files.exists(member.log()) ? new String(Files.readAllBytes(member.log()), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Kills this process alone with signal 9, and waits until it is gone. */
    public void kill() {
        Processes.kill(List.of(process().orElseThrow()));
    }

    /** Starts it again, without waiting for it to be ready. */
    public Process start() {
        try {
            return member.launch();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stops it and its descendants with SIGSTOP, as if their machine had frozen. */
    public void freeze() {
        signalAll("STOP");
    }

    public void thaw() {
        signalAll("CONT");
    }

    private void signalAll(String signal) {
        ProcessHandle process = process().orElseThrow();
        Running.signal(
                signal, Stream.concat(Stream.of(process), process.descendants()).toList());
    }

    @Override
    public String toString() {
        return member.name();
    }
}
