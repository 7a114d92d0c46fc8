package quern.bench.workload;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import quern.bench.input.Corpus;
import quern.bench.input.Data;
import quern.bench.input.Kind;
import quern.bench.measure.Digest;
import quern.bench.measure.Timing;
import quern.bench.system.BenchJob;
import quern.bench.system.QuernCluster;
import quern.shell.console.Table;

/** Times jobs on inputs of many shapes, to find any at which Quern is far slower than at the rest. */
final class Shapes {
    private static final String SCRATCH = "/shapes";
    private static final String OUTPUT = SCRATCH + "/output";
    private static final int RUNS = 3;

    private record Trial(String label, BenchJob job, Plainly expected) {
        Trial withReducers(int count) {
            return new Trial(label + " --reducers " + count, job.withQuernOptions("--reducers", "" + count), expected);
        }
    }

    private record Shape(String name, Data data, List<Trial> trials) {
        Shape(String name, Data data, Trial... trials) {
            this(name, data, List.of(trials));
        }
    }

    private static final Trial SORT = new Trial("sort", BenchJob.named("sort"), Plainly.COPY);
    private static final Trial WORD_COUNT = new Trial("wordcount", BenchJob.named("wordcount"), Plainly.WORD_COUNT);
    private static final Trial URL_COUNT = new Trial("urlcount", BenchJob.named("urlcount"), Plainly.URL_COUNT);

    private static final List<Shape> SHAPES = List.of(
            new Shape("random records", Kind.RECORDS, SORT, SORT.withReducers(1), SORT.withReducers(500)),
            new Shape("2M words", Kind.TEXT, WORD_COUNT, WORD_COUNT.withReducers(1), WORD_COUNT.withReducers(500)),
            new Shape("prose", Kind.PROSE, WORD_COUNT, SORT, grep("(?i)warrant(y|ies)"), grep("[A-Z][a-z]+ [0-9]{4}")),
            new Shape("long shared prefixes", Kind.PREFIXED, SORT, WORD_COUNT),
            new Shape("sorted", Kind.ASCENDING, SORT),
            new Shape("reversed", Kind.DESCENDING, SORT),
            new Shape("all equal", Kind.EQUAL, SORT, WORD_COUNT),
            new Shape("equal hash codes", Kind.COLLIDING, WORD_COUNT),
            new Shape("lines of 0-3 bytes", Kind.SHORT_LINES, SORT, WORD_COUNT, grep("zq")),
            new Shape("lines of up to 2 MiB", Kind.LONG_LINES, SORT, WORD_COUNT, grep("zq[a-z]{6}x")),
            new Shape("access log", Kind.ACCESS, URL_COUNT, grep("PUT|DELETE"), grep("[a-z]{12}[-.][0-9]{6}")),
            new Shape("gzip", Corpus.GZIPPED, URL_COUNT),
            new Shape("CSV", Kind.ORDERS_CSV, count(row -> row.startsWith("id") ? List.of() : field(row, ",", 2))),
            new Shape("JSON Lines", Kind.ORDERS_JSON, count(row -> field(row, "\"", 7))));

    private final Context context;
    private final QuernCluster quern;
    private final Table table = new Table().alignRight(2, 3, 4).row("SHAPE", "JOB", "FIRST", "BEST", "IN TURN");

    /** A trial whose input is loaded, with the rates that it reached alone. */
    private record Measured(Shape shape, Trial trial, Digest expected, List<Path> replicas, Timing alone) {}

    Shapes(Context context) throws IOException {
        this.context = context;
        quern = context.systems().quern();
    }

    /** Runs each trial a few times in a row, and then all in turn, in runners that have by then seen every job. */
    void run() throws IOException {
        List<Measured> all = new ArrayList<>();
        for (Shape shape : SHAPES) {
            Path input = context.inputs().file(shape.data, context.size());
            List<Path> replicas = quern.load(input, pathOf(shape));
            for (Trial trial : shape.trials) {
                Digest expected = trial.expected.digest(input);
                PageCache.fill(replicas);
                List<Double> seconds = new ArrayList<>();
                while (seconds.size() < Math.min(RUNS, context.repeats().runs())) {
                    seconds.add(time(shape, trial));
                }
                all.add(new Measured(shape, trial, expected, replicas, new Timing(seconds)));
            }
        }
        for (Measured measured : all) {
            PageCache.fill(measured.replicas);
            double inTurn = time(measured.shape, measured.trial);
            check(measured);
            table.row(
                    measured.shape.name,
                    measured.trial.label,
                    Context.rate(context.size(), measured.alone.seconds().getFirst()),
                    Context.rate(context.size(), measured.alone.fastest()),
                    Context.rate(context.size(), inTurn));
        }
        quern.remove(SCRATCH);
        context.report().addText("Shapes, in MiB/s:\n" + String.join("\n", table.lines()));
    }

    private double time(Shape shape, Trial trial) throws IOException {
        quern.remove(OUTPUT);
        return Timing.secondsOf(() -> quern.run(trial.job, pathOf(shape), OUTPUT));
    }

    private void check(Measured measured) throws IOException {
        Digest output = Digest.of(out -> quern.read(OUTPUT, out));
        String whose = "The output of " + measured.trial.label + " on " + measured.shape.name;
        output.requireSame(measured.expected, whose);
        if (measured.trial.expected == Plainly.COPY) {
            output.requireSorted(measured.expected, whose);
        }
    }

    private static String pathOf(Shape shape) {
        return SCRATCH + "/" + shape.data.name();
    }

    private static Trial grep(String regex) {
        return new Trial("grep " + regex, BenchJob.grep(regex), Plainly.grep(regex));
    }

    private static Trial count(Function<String, List<?>> productOfRow) {
        return new Trial("count", Contests.COUNT, Plainly.counting(productOfRow));
    }

    private static List<String> field(String row, String separator, int index) {
        return List.of(row.split(separator, index + 2)[index]);
    }
}
