package quern.shell.deploy;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;
import quern.common.settings.Units;
import quern.shell.console.Console;
import quern.shell.console.ProgressLine;
import quern.shell.console.Words;

/** Waits until the leader knows each service by the process that now runs it. */
final class Health {
    private static final long MAX_PAUSE_MILLIS = 2000;
    private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(3);

    private record Expected(Machine machine, Service service, long pid) {}

    private final Map<Service, Expected> expected = new LinkedHashMap<>();
    private final Machine witness;
    private final Console console;
    private final Duration patience;

    /** @param witness the host that is asked for the cluster's status */
    Health(Machine witness, Console console, Duration patience) {
        this.witness = witness;
        this.console = console;
        this.patience = patience;
    }

    /** Does not wait for these until they are expected again. */
    synchronized void excuse(List<Service> services) {
        services.forEach(expected::remove);
    }

    /** Expects the processes that the host's answer says were last started. */
    synchronized void expect(Machine machine, Answer answer) {
        for (Service service : machine.services()) {
            Started.in(answer, service.role())
                    .ifPresent(started -> expected.put(service, new Expected(machine, service, started.pid())));
        }
    }

    /** Returns the first status in which all are healthy and no more than that many chunks are missing. */
    synchronized Status await(long missingChunks) {
        long deadline = System.nanoTime() + patience.toNanos();
        long nextCheck = System.nanoTime() + BETWEEN_CHECKS.toNanos();
        try (ProgressLine progress = console.progress()) {
            for (long pauseMillis = 100; ; pauseMillis = Math.min(2 * pauseMillis, MAX_PAUSE_MILLIS)) {
                Status status = witness.status();
                List<Expected> awaited = expected.values().stream()
                        .filter(process -> !status.isHealthy(process.service(), process.pid()))
                        .toList();
                if (awaited.isEmpty() && status.hasLeader() && status.missingChunks() <= missingChunks) {
                    return status;
                }
                if (System.nanoTime() - nextCheck > 0) {
                    checkRunning(awaited);
                    nextCheck = System.nanoTime() + BETWEEN_CHECKS.toNanos();
                }
                String lacking = lacking(status, awaited);
                if (System.nanoTime() - deadline > 0) {
                    Stream<String> reasons = Stream.concat(Stream.of(status.failure()), status.warnings().stream());
                    throw new QuernException(
                            ErrorCode.UNAVAILABLE,
                            ("After " + Units.formatDuration(patience) + " the cluster still lacks " + lacking + ". "
                                            + String.join(" ", reasons.toList()).strip())
                                    .strip());
                }
                progress.show(1 - (double) awaited.size() / expected.size(), () -> "waiting for " + lacking);
                Futures.backOff(Duration.ofMillis(pauseMillis));
            }
        }
    }

    private static void checkRunning(List<Expected> processes) {
        Parallel.run(processes, process -> {
                    process.machine().checkRunning(process.service(), process.pid());
                    return process;
                })
                .orFail("The cluster is not healthy.");
    }

    private static String lacking(Status status, List<Expected> awaited) {
        if (!status.hasLeader()) {
            return "a leader";
        }
        return awaited.isEmpty()
                ? Words.count(status.missingChunks(), "chunk")
                : String.join(
                        ", ",
                        awaited.stream()
                                .map(process -> process.service().toString())
                                .toList());
    }
}
