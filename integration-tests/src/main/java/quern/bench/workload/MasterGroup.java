package quern.bench.workload;

import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.measure.WrongOutputException;
import quern.client.QuernClient;
import quern.client.StoreFiles;
import quern.common.rpc.Futures;
import quern.harness.Cluster;
import quern.harness.Daemon;

/** What three masters cost, and how long writes wait when their leader fails. */
final class MasterGroup {
    private static final String SCRATCH = "/masters";
    private static final int OPERATIONS = 20_000;
    private static final int TARGET_SECONDS = 5;

    /** Covers the period of every heartbeat, so that a fault may fall anywhere within one. */
    private static final int SETTLE_MILLIS = 2000;

    private MasterGroup() {}

    static void leaderKilled(Context context) throws IOException {
        failover("leader-killed", Daemon::kill, _ -> {}, context);
    }

    static void leaderFrozen(Context context) throws IOException {
        failover("leader-frozen", Daemon::freeze, Daemon::thaw, context);
    }

    /** From the fault until an open client has written a file, for which the nodes too must find the new leader. */
    private static void failover(String name, Consumer<Daemon> fault, Consumer<Daemon> cure, Context context)
            throws IOException {
        Cluster cluster = context.systems().quernWithMasters(3).cluster();
        try (QuernClient client = QuernClient.connect(cluster.home().directory())) {
            StoreFiles files = client.files();
            Timing timing = context.repeats().measure(run -> {
                files.writeString(SCRATCH + "/before" + run, "before");
                Futures.backOff(Duration.ofMillis(
                        SETTLE_MILLIS + ThreadLocalRandom.current().nextInt(SETTLE_MILLIS)));
                Daemon leader = cluster.leader();
                double seconds = Timing.secondsOf(() -> {
                    fault.accept(leader);
                    files.writeString(SCRATCH + "/after" + run, "after");
                });
                cure.accept(leader);
                cluster.startMissing();
                return seconds;
            });
            String expected = "after".repeat(timing.runs()) + "before".repeat(timing.runs());
            if (!files.readString(SCRATCH).equals(expected)) {
                throw new WrongOutputException("Quern does not hold the files that were written.");
            }
            files.delete(SCRATCH);
            String slowest = String.format(Locale.ROOT, "at most %.1f s", timing.slowest());
            String verdict = Verdicts.judge(slowest, TARGET_SECONDS + " s", timing.slowest() <= TARGET_SECONDS);
            context.report().add(name, "quern", timing, 2 * timing.runs() + " files", verdict);
        }
    }

    /** Operations that touch no node: each directory is made, looked up, and renamed. */
    static void metadata(Context context) throws IOException {
        int count = context.scale(OPERATIONS);
        for (int masters : new int[] {1, 3}) {
            Cluster cluster = context.systems().quernWithMasters(masters).cluster();
            String system = masters == 1 ? "1 master" : masters + " masters";
            try (QuernClient client = QuernClient.connect(cluster.home().directory())) {
                StoreFiles files = client.files();
                Timing made = context.repeats()
                        .measure(run -> Timing.secondsOf(() -> SmallFiles.inParallel(
                                count, i -> files.createDirectories(SCRATCH + "/" + run + "/a" + i))));
                Timing found = context.repeats()
                        .measure(_ -> Timing.secondsOf(() ->
                                SmallFiles.inParallel(count, i -> requireThere(files, name(0, i)))));
                Timing renamed = context.repeats()
                        .measure(run -> Timing.secondsOf(() ->
                                SmallFiles.inParallel(count, i -> files.rename(name(run - 1, i), name(run, i)))));
                SmallFiles.inParallel(count, i -> requireThere(files, name(renamed.runs(), i)));
                cluster.ok("rm", "-r", "--purge", SCRATCH);
                report("metadata-mkdir", system, made, count, context);
                report("metadata-stat", system, found, count, context);
                report("metadata-rename", system, renamed, count, context);
            }
        }
    }

    private static void requireThere(StoreFiles files, String path) {
        if (files.stat(path).isEmpty()) {
            throw new WrongOutputException("Quern has lost " + path + ".");
        }
    }

    private static String name(int renames, int number) {
        return SCRATCH + "/1/a" + number + (renames == 0 ? "" : "." + renames);
    }

    private static void report(String workload, String system, Timing timing, int count, Context context) {
        String rate = String.format(Locale.ROOT, "%,.0f a second", count / timing.median());
        context.report().add(workload, system, timing, count + " operations", rate);
    }
}
