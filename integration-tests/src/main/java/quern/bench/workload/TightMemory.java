package quern.bench.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import quern.bench.input.Kind;
import quern.bench.input.Numbers;
import quern.bench.measure.Digest;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.system.BenchJob;
import quern.bench.system.QuernCluster;
import quern.common.io.DurableFiles;
import quern.common.settings.Units;

/** Jobs far larger than their runners' memory, each run once, with one replica of input and output. */
final class TightMemory {
    private static final String RUNNER_MEMORY = "512MiB";
    private static final int DISTINCT_KEYS = 50_000_000;
    private static final int LARGE_SORT_FACTOR = 10;
    private static final String SCRATCH = "/tight";
    private static final String INPUT = SCRATCH + "/input";
    private static final String OUTPUT = SCRATCH + "/output";

    private final Context context;
    private final QuernCluster quern;

    TightMemory(Context context) throws IOException {
        this.context = context;
        quern = context.systems().quern(3, RUNNER_MEMORY);
    }

    /** Every page links to the same one, so the output is a single line that is as long as the input. */
    void oneKey() throws IOException {
        String site = "https://www.example.org/articles/of/some/length/page-";
        int sources = Math.toIntExact(context.size() / (site.length() + Numbers.DIGITS));
        Digest expected = Digest.of(out -> {
            out.write("home\tfirst".getBytes(US_ASCII));
            new Numbers(sources, " " + site, "").writeAscending(out);
            out.write('\n');
        });
        check(
                "one-key",
                "reverselinks",
                out -> {
                    new Numbers(sources, site, "\thome\n").writeShuffled(out);
                    out.write("first\thome\n".getBytes(US_ASCII));
                },
                expected);
    }

    void distinctKeys() throws IOException {
        int keys = context.scale(DISTINCT_KEYS);
        check(
                "distinct-keys",
                "wordcount",
                new Numbers(keys, "key-", "\n")::writeShuffled,
                Digest.of(new Numbers(keys, "key-", "\t1\n")::writeAscending));
    }

    private void check(String name, String job, DurableFiles.Content input, Digest expected) throws IOException {
        PageCache.fill(quern.load(input, INPUT, "--replicas", "1"));
        Timing timing = Timing.once(() -> run(job, OUTPUT));
        takeOutput(OUTPUT).requireSame(expected, "The output");
        context.report().add(name, "quern", timing, expected, peakMemory());
    }

    void largeSort() throws IOException {
        Digest small = loadRecords(context.size());
        run("sort", OUTPUT + 0);
        Timing base = context.repeats().measure(run -> Timing.secondsOf(() -> run("sort", OUTPUT + run)));
        takeOutput(OUTPUT + base.runs()).requireSorted(small, "The output");
        context.report().add("large-sort 1x", "quern", base, small, peakMemory());

        Digest large = loadRecords(LARGE_SORT_FACTOR * context.size());
        Timing timing = Timing.once(() -> run("sort", OUTPUT));
        takeOutput(OUTPUT).requireSorted(large, "The output");
        context.report()
                .add(
                        "large-sort " + LARGE_SORT_FACTOR + "x",
                        "quern",
                        timing,
                        large,
                        Verdicts.within(timing, base, 12) + "; " + peakMemory());
    }

    /** The records go straight into the store, which spares the disk a copy. */
    private Digest loadRecords(long size) throws IOException {
        List<Path> replicas = new ArrayList<>();
        Digest digest = Digest.of(digested -> replicas.addAll(quern.load(
                stored -> Kind.RECORDS.generate(context.inputs().seed(), size, new Tee(digested, stored)),
                INPUT,
                "--replicas",
                "1")));
        PageCache.fill(replicas);
        return digest;
    }

    private void run(String job, String output) throws IOException {
        quern.run(BenchJob.named(job).withQuernOptions("--replicas", "1"), INPUT, output);
    }

    private Digest takeOutput(String output) throws IOException {
        Digest digest = Digest.of(out -> quern.read(output, out));
        quern.remove(SCRATCH);
        return digest;
    }

    private String peakMemory() throws IOException {
        long peak = quern.peakRunnerBytes();
        return Verdicts.judge(
                "runners peaked at " + Units.formatSize(peak), RUNNER_MEMORY, peak <= Units.parseSize(RUNNER_MEMORY));
    }

    private static final class Tee extends OutputStream {
        private final OutputStream first;
        private final OutputStream second;

        Tee(OutputStream first, OutputStream second) {
            this.first = first;
            this.second = second;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            first.write(bytes, offset, length);
            second.write(bytes, offset, length);
        }
    }
}
