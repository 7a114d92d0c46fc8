package quern.bench.workload;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import quern.bench.input.Kind;
import quern.bench.measure.Digest;
import quern.bench.measure.Memory;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.system.BenchJob;
import quern.bench.system.Hdfs;
import quern.bench.system.MapReduce;
import quern.common.rpc.Futures;
import quern.harness.Cluster;

/** What it costs just to have a cluster, against Hadoop: time to start one or a command, and memory. */
final class Footprint {
    private static final BenchJob JOB = Contests.tiny().job();
    private static final Duration SETTLING = Duration.ofSeconds(10);

    private final Context context;
    private final Path text;
    private final List<Digest> outputs = new ArrayList<>();

    /** These workloads start clusters of their own, and want the machine to themselves. */
    Footprint(Context context) throws IOException {
        this.context = context;
        text = context.inputs().file(Kind.TEXT, Contests.tiny().size());
        context.systems().close();
    }

    /** From empty directories to the first job's output, loading its input on the way. */
    void coldStart() throws IOException {
        Timing ours = context.repeats().measure(_ -> {
            try (Cluster cluster = Cluster.unstarted()) {
                double seconds = Timing.secondsOf(() -> {
                    cluster.exec("cluster", "start").ok();
                    cluster.exec("put", text, "/in").ok();
                    cluster.exec("run", "wordcount", "/in", "/out").ok();
                });
                keepOutput(cluster, "/out");
                return seconds;
            }
        });
        context.report().add("cold-start", "quern", ours, outputs.getFirst(), "");
        if (context.peers().contains(Peer.HADOOP)) {
            compare("cold-start", ours, context.repeats().measure(_ -> hadoopFromCold()), 10);
        }
    }

    private double hadoopFromCold() throws IOException {
        long start = System.nanoTime();
        try (Hdfs hdfs = new Hdfs(context.workspace(), false);
                MapReduce hadoop = new MapReduce(hdfs)) {
            hdfs.perform("put", text, "/in");
            hadoop.run(JOB, "/in", "/out");
            double seconds = (System.nanoTime() - start) / 1e9;
            outputs.add(Digest.of(out -> hdfs.read("/out", out)));
            return seconds;
        }
    }

    /** The tiny job, from its command's start to its exit, on a cluster that has run one before. */
    void tinyCommand() throws IOException {
        Timing ours;
        try (Cluster cluster = Cluster.start()) {
            cluster.ok("put", text, "/in");
            ours = afterAWarmUp(
                    run -> cluster.exec("run", "wordcount", "/in", "/out" + run).ok());
            keepOutput(cluster, "/out" + ours.runs());
        }
        context.report().add("tiny-command", "quern", ours, outputs.getFirst(), "");
        if (context.peers().contains(Peer.HADOOP)) {
            Hdfs hdfs = context.systems().hdfs(false);
            try (MapReduce hadoop = new MapReduce(hdfs)) {
                hdfs.perform("put", text, "/in");
                Timing theirs = afterAWarmUp(run -> hadoop.run(JOB, "/in", "/out" + run));
                outputs.add(Digest.of(out -> hdfs.read("/out" + theirs.runs(), out)));
                compare("tiny-command", ours, theirs, 12);
            }
        }
    }

    private interface Run {
        void perform(int number) throws IOException;
    }

    private Timing afterAWarmUp(Run run) throws IOException {
        run.perform(0);
        return context.repeats().measure(number -> Timing.secondsOf(() -> run.perform(number)));
    }

    /** The resident memory of all the processes of a new cluster that has run no job. */
    void idleMemory() throws IOException {
        long ours;
        try (Cluster cluster = Cluster.start()) {
            ours = settledBytes(Stream.concat(cluster.masters().stream(), cluster.nodes().stream())
                    .map(daemon -> daemon.process().orElseThrow()));
        }
        String text = "idle-memory, quern: " + (ours >> 20) + " MiB\n";
        if (context.peers().contains(Peer.HADOOP)) {
            try (MapReduce hadoop = new MapReduce(context.systems().hdfs(false))) {
                long theirs = settledBytes(hadoop.allDaemons());
                String share = String.format(Locale.ROOT, "Quern takes %.2f of that", (double) ours / theirs);
                text += "idle-memory, hadoop: " + (theirs >> 20) + " MiB. "
                        + Verdicts.judge(share, "0.5", 2 * ours <= theirs) + "\n";
            }
        }
        context.report().addText(text);
    }

    private static long settledBytes(Stream<ProcessHandle> daemons) throws IOException {
        Futures.backOff(SETTLING);
        return Memory.residentBytes(daemons.flatMap(daemon -> Stream.concat(Stream.of(daemon), daemon.descendants()))
                .toList());
    }

    private void keepOutput(Cluster cluster, String path) throws IOException {
        outputs.add(Digest.of(out -> out.write(cluster.ok("cat", path).bytes())));
    }

    private void compare(String workload, Timing ours, Timing theirs, double target) {
        Digest expected = outputs.getLast();
        outputs.forEach(output -> output.requireSame(expected, "Against Hadoop, an output"));
        context.report().add(workload, "hadoop", theirs, expected, Verdicts.faster(ours, theirs, target));
    }
}
