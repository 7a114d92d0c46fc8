package quern.bench.workload;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import quern.bench.input.Kind;
import quern.bench.measure.Digest;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.system.BenchJob;
import quern.bench.system.Program;
import quern.bench.system.QuernCluster;
import quern.harness.Daemon;

/** A sort on four nodes, one of which fails. Every run's output is checked. */
final class Faults {
    private static final BenchJob SORT = BenchJob.named("sort");
    private static final String INPUT = "/faults/input";
    private static final String OUTPUT = "/faults/output";

    /** How far into the fastest healthy time a node is killed or frozen. */
    private static final double STRIKE_AT = 0.4;

    /** Lets processes run for 10 ms in every 300, until its input ends. */
    private static final String THIRTY_TIMES_SLOWER = """
            while kill -STOP "$@"; read -rt 0.29; (($? > 128)); do kill -CONT "$@"; read -rt 0.01; done
            kill -CONT "$@"
            """;

    private final Context context;
    private final QuernCluster quern;
    private final Daemon victim;
    private final List<Path> replicas;
    private final Digest input;
    private final Timing healthy;

    /** Starts the cluster, and times the sort with no fault. */
    Faults(Context context) throws IOException {
        this.context = context;
        quern = context.systems().quern(4, "1GiB");
        victim = quern.cluster().nodes().getLast();
        Path file = context.inputs().file(Kind.RECORDS, context.size());
        input = Digest.of(file);
        replicas = quern.load(file, INPUT);
        warmUp();
        healthy = context.repeats().measure(_ -> checked(timeSort(SORT)));
        context.report().add("healthy", "quern", healthy, input, "");
    }

    boolean isRunning() {
        return quern.isRunning();
    }

    void killed() throws IOException {
        Timing timing = struck(victim::kill, () -> quern.cluster().startMissing());
        context.report().add("killed", "quern", timing, input, Verdicts.within(timing, healthy, 1.5));
    }

    void frozen() throws IOException {
        Timing timing = struck(victim::freeze, victim::thaw);
        context.report().add("frozen", "quern", timing, input, Verdicts.losesAtMost(timing, healthy, 15));
    }

    void slow() throws IOException {
        Timing timing = slowed(SORT);
        context.report().add("slow", "quern", timing, input, Verdicts.within(timing, healthy, 1.5));
    }

    void slowWithoutBackups() throws IOException {
        Timing timing = slowed(SORT.withQuernOptions("--no-backups"));
        context.report().add("slow-no-backups", "quern", timing, input, Verdicts.within(timing, healthy, 0));
    }

    private Timing struck(Runnable fault, Runnable cure) throws IOException {
        return context.repeats().measure(_ -> {
            Executor midJob = CompletableFuture.delayedExecutor(
                    (long) (STRIKE_AT * healthy.fastest() * 1000), TimeUnit.MILLISECONDS);
            CompletableFuture<Boolean> struck = new CompletableFuture<>();
            double seconds = Timing.secondsOf(() -> {
                struck.completeAsync(
                        () -> {
                            fault.run();
                            return true;
                        },
                        midJob);
                quern.run(SORT, INPUT, OUTPUT);
            });
            if (!struck.isDone()) {
                throw new IOException("The job ended before the fault came. Use a larger --size.");
            }
            struck.join();
            cure.run();
            return recovered(seconds);
        });
    }

    private Timing slowed(BenchJob job) throws IOException {
        return context.repeats().measure(_ -> {
            List<String> command = new ArrayList<>(List.of("bash", "-c", THIRTY_TIMES_SLOWER, "throttle"));
            ProcessHandle node = victim.process().orElseThrow();
            Stream.concat(Stream.of(node), node.descendants())
                    .forEach(process -> command.add(Long.toString(process.pid())));
            double seconds;
            try (Program throttle =
                    new Program(new ProcessBuilder(command), context.workspace().log("throttle"))) {
                seconds = timeSort(job);
                throttle.finish(OutputStream.nullOutputStream());
            }
            return recovered(seconds);
        });
    }

    private double timeSort(BenchJob job) throws IOException {
        return Timing.secondsOf(() -> quern.run(job, INPUT, OUTPUT));
    }

    private double checked(double seconds) throws IOException {
        Digest.of(out -> quern.read(OUTPUT, out)).requireSorted(input, "The output");
        quern.remove(OUTPUT);
        return seconds;
    }

    /** Checks a run, and leaves the cluster as healthy and as warm as it was before it. */
    private double recovered(double seconds) throws IOException {
        checked(seconds);
        quern.awaitHealth();
        warmUp();
        return seconds;
    }

    private void warmUp() throws IOException {
        PageCache.fill(replicas);
        quern.run(SORT, INPUT, OUTPUT);
        quern.remove(OUTPUT);
    }
}
