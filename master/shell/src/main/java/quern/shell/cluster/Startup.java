package quern.shell.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;
import quern.common.settings.Units;
import quern.shell.cli.Session;
import quern.shell.console.ProgressLine;

/** Starts the members of a local cluster that are down, all at once, and waits until the leader has heard from each. */
final class Startup {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration PAUSE = Duration.ofMillis(25);

    private final List<Member> members;
    private final List<Member> masters;
    private final Map<Member, Process> launched = new LinkedHashMap<>();

    Startup(List<Member> members) throws IOException {
        this.members = members;
        masters = members.stream().filter(Member::isMaster).toList();
        launchMissing();
    }

    /** Returns how many processes were started. */
    int awaitReady(Session session) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try (ProgressLine progress = session.console().progress()) {
            for (List<Member> awaited = awaited(session.master());
                    !awaited.isEmpty();
                    awaited = awaited(session.master())) {
                Member first = awaited.getFirst();
                requireMastersAlive();
                if (awaited.stream().allMatch(this::hasFailed)) {
                    throw failure(first);
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new QuernException(
                            ErrorCode.UNAVAILABLE,
                            first.name() + " is not ready after " + Units.formatDuration(PATIENCE) + ". See "
                                    + first.log() + ".");
                }
                progress.show(1 - (double) awaited.size() / members.size(), () -> "waiting for " + first.name());
                Futures.backOff(PAUSE);
                launchMissing(); // One that seemed to run may have been dying.
            }
        }
        return launched.size();
    }

    private void launchMissing() throws IOException {
        for (Member member : members) {
            if (!launched.containsKey(member) && member.process().isEmpty()) {
                launched.put(member, member.launch());
            }
        }
    }

    private void requireMastersAlive() throws IOException {
        for (Member master : masters) {
            if (hasFailed(master)) {
                if (masters.size() == 1) {
                    Processes.kill(
                            launched.values().stream().map(Process::toHandle).toList());
                }
                throw failure(master);
            }
        }
    }

    private boolean hasFailed(Member member) {
        Process process = launched.get(member);
        return process != null && !process.isAlive();
    }

    private static QuernException failure(Member member) throws IOException {
        return new QuernException(
                ErrorCode.IO,
                member.name() + " could not start: " + member.lastWords() + "\nIts log is " + member.log() + ".");
    }

    /** The members that are not ready yet. The master may still list a node's last process as live, hence the pids. */
    private List<Member> awaited(MasterClient master) throws IOException {
        ClusterStatus status;
        try {
            status = Futures.await(master.sendOnce(new ClusterStatus.GetStatus()));
        } catch (QuernException e) {
            if (e.code() == ErrorCode.CANCELLED) {
                throw e;
            }
            return members;
        }
        Set<Long> ready = Stream.concat(
                        status.masters().stream().map(ClusterStatus.Master::pid),
                        status.nodes().stream()
                                .filter(node -> node.state() != ClusterStatus.NodeState.DEAD)
                                .map(ClusterStatus.Node::pid))
                .collect(Collectors.toSet());
        List<Member> awaited = new ArrayList<>();
        for (Member member : members) {
            boolean isListed = member.process()
                    .filter(process -> ready.contains(process.pid()))
                    .isPresent();
            if (!isListed || !(member.isMaster() || hasAnnounced(member))) {
                awaited.add(member);
            }
        }
        return awaited;
    }

    /** A node prints its id once its replicas are reported and its slots enlisted, which status does not show. */
    private boolean hasAnnounced(Member node) throws IOException {
        Process process = launched.get(node);
        return process == null || process.getInputStream().available() > 0;
    }
}
