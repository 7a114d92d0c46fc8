package quern.faults.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import quern.common.job.AttemptInfo;
import quern.common.job.Counters;
import quern.common.job.JobClient;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.harness.Quern;
import quern.shell.cli.Session;

/** A run of the job Gated, which a test can hold in a phase while it injects a fault. */
final class GatedJob implements AutoCloseable {
    private final Quern quern;
    private final Session session;
    private final JobClient jobs;
    private final Path gate;
    private final String output;
    private final String id;

    /** Submits it with backups off, so that nothing but recovery can finish it. */
    GatedJob(Quern quern, Path jar, String input, String output, Object... options) throws IOException {
        this.quern = quern;
        this.output = output;
        gate = Files.createTempDirectory(jar.getParent(), "gate");
        Object[] command = Fixtures.words(
                "run",
                "--jar",
                jar,
                "Gated",
                input,
                output,
                "--detach",
                "--no-backups",
                "--param",
                "gate=" + gate,
                options);
        id = quern.ok(command).out().strip();
        session = quern.session();
        jobs = session.jobs();
    }

    /** Options that let so many attempts of a phase pass, and hold the rest. */
    static Object[] holding(AttemptInfo.Kind phase, int after) {
        return new Object[] {"--param", name(phase) + "=" + after};
    }

    private static String name(AttemptInfo.Kind phase) {
        return phase.name().toLowerCase(Locale.ROOT);
    }

    /** Waits for the job in the background, as a client that has reached the master once. */
    CompletableFuture<JobStatus> follow() {
        assertThat(jobs.status(id).state().ended()).isFalse();
        return CompletableFuture.supplyAsync(() -> jobs.await(id, _ -> {}), Thread::startVirtualThread);
    }

    /** How many attempts of the phase have come as far as the gate, by the job's own count. */
    long arrivals(AttemptInfo.Kind phase) {
        return Fixtures.children(gate).stream()
                .filter(file -> file.getFileName().toString().startsWith(name(phase)))
                .count();
    }

    void awaitArrivals(AttemptInfo.Kind phase, int count) {
        eventually().until(() -> arrivals(phase) >= count);
    }

    /** The node of each attempt of that kind and state. */
    List<String> nodes(AttemptInfo.Kind phase, RunState state) {
        return jobs.attempts(id).stream()
                .filter(attempt -> attempt.kind() == phase && attempt.state() == state)
                .map(AttemptInfo::node)
                .toList();
    }

    /** Waits for a node that has finished a map and is running an attempt of the phase. */
    String awaitBusyHolder(AttemptInfo.Kind phase) {
        return eventually()
                .until(
                        () -> nodes(phase, RunState.RUNNING).stream()
                                .filter(nodes(AttemptInfo.Kind.MAP, RunState.SUCCEEDED)::contains)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    void open() throws IOException {
        Files.write(gate.resolve("open"), new byte[0]);
    }

    /** Opens the gate, and waits for the job's end. */
    JobStatus finish() throws IOException {
        open();
        return jobs.await(id, _ -> {});
    }

    /** Finishes the job, and checks that it gave and counted each of these lines once. Returns its output. */
    String finishWith(List<String> lines) throws IOException {
        JobStatus status = finish();
        assertThat(status.state()).as("%s", status).isEqualTo(RunState.SUCCEEDED);
        for (String counter : List.of("map", "reduce", Counters.INPUT_RECORDS, Counters.OUTPUT_RECORDS)) {
            assertThat(status.counters()).containsEntry(counter, (long) lines.size());
        }
        String text = quern.ok("cat", output).out();
        assertThat(text.lines().sorted().toList())
                .isEqualTo(lines.stream().sorted().toList());
        return text;
    }

    @Override
    public void close() {
        quern.call("kill", id);
        quern.call("rm", "-r", "-f", "--purge", output);
        session.close();
    }
}
