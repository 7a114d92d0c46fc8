package quern.bench.workload;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import quern.bench.measure.Digest;
import quern.bench.measure.Timing;
import quern.bench.system.BenchJob;
import quern.bench.system.QuernCluster;
import quern.client.JobRequest;
import quern.client.QuernClient;
import quern.common.io.FileTrees;
import quern.jobs.BuiltInJob;
import quern.shell.console.Table;

/** Times every job through every way of starting one, and checks that all the ways write the same. */
final class Interfaces {
    private static final String OUTPUT = "/interfaces";
    private static final String SUM_BY_KEY =
            "LC_ALL=C awk -F'\\t' 'NR > 1 && $1\"\" != key { print key \"\\t\" n; n = 0 }"
                    + " { key = $1\"\"; n++ } END { if (NR) print key \"\\t\" n }'";

    /** The jobs that the usual Unix tools can do, as arguments of {@code quern stream}. */
    private static final Map<String, List<String>> SCRIPTS = Map.of(
            "wordcount", List.of("--mapper", "LC_ALL=C tr ' ' '\\n'", "--reducer", SUM_BY_KEY),
            "urlcount", List.of("--mapper", "LC_ALL=C cut -d' ' -f7", "--reducer", SUM_BY_KEY),
            "sort", List.of("--mapper", "cat", "--reducer", "cat", "--reducers", "1"),
            "grep", List.of("--mapper", "LC_ALL=C grep -E '" + Contests.FAILED_API_WRITES + "' || [ $? = 1 ]"));

    private final Context context;
    private final QuernCluster quern;
    private final Table table =
            new Table().alignRight(1, 2, 3, 4, 5).row("JOB", "SHELL", "COMMAND", "CLIENT", "--local", "STREAMING");

    Interfaces(Context context) throws IOException {
        this.context = context;
        quern = context.systems().quern();
    }

    void run() throws IOException {
        try (QuernClient client = QuernClient.connect(quern.cluster().home().directory())) {
            for (Contest contest : List.of(
                    Contests.wordCount(context),
                    Contests.wordCountFromJar(context),
                    Contests.sort(context),
                    Contests.grep(context),
                    Contests.urlCount(context),
                    Contests.reverseLinks(context),
                    Contests.index(context),
                    Contests.termVector(context),
                    Contests.count(context),
                    Contests.join(context),
                    Contests.pageRank(context))) {
                measure(contest, client);
            }
        }
        context.report().addText("Interfaces, in MiB/s:\n" + String.join("\n", table.lines()));
    }

    private void measure(Contest contest, QuernClient client) throws IOException {
        BenchJob job = contest.job();
        Path file = context.inputs().file(contest.data(), contest.size());
        // An index names its files, so the input has the same path in the store as outside it.
        String input = file.toString();
        PageCache.fill(quern.load(file, input));
        quern.run(job, input, OUTPUT);
        Digest expected = takeOutput();

        List<Timing.Work> ways = List.of(
                () -> quern.run(job, input, OUTPUT),
                () -> quern.command(job.quernCommand(input, OUTPUT).toArray()),
                () -> client.submit(request(job, input)).await());
        String name = job.quernWords().get(1);
        List<Object> row = new ArrayList<>(List.of(name.equals("--jar") ? "a user's jar" : name));
        for (Timing.Work way : ways) {
            row.add(Context.rate(contest.size(), timeOnCluster(way, expected, name)));
        }
        row.add(Context.rate(contest.size(), timeLocally(job, input, expected, name)));
        if (SCRIPTS.containsKey(name)) {
            BenchJob script = new BenchJob(List.of(), List.of("stream"))
                    .withQuernOptions(SCRIPTS.get(name).toArray(String[]::new));
            row.add(Context.rate(
                    contest.size(), timeOnCluster(() -> quern.run(script, input, OUTPUT), expected, name)));
        } else {
            row.add("");
        }
        table.row(row.toArray());
        quern.remove(input);
    }

    private double timeOnCluster(Timing.Work way, Digest expected, String name) throws IOException {
        double seconds = Timing.secondsOf(way);
        takeOutput().requireSame(expected, "One way's output of " + name);
        return seconds;
    }

    private double timeLocally(BenchJob job, String input, Digest expected, String name) throws IOException {
        Path output = context.workspace().work().resolve("local-output");
        Object[] words = job.withQuernOptions("--local")
                .quernCommand(input, output.toString())
                .toArray();
        double seconds = Timing.secondsOf(() -> quern.command(words));
        Digest.of(out -> copyParts(output, out)).requireSame(expected, "The local output of " + name);
        FileTrees.delete(output);
        return seconds;
    }

    private static void copyParts(Path directory, OutputStream out) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            for (Path part : files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .toList()) {
                Files.copy(part, out);
            }
        }
    }

    private Digest takeOutput() throws IOException {
        Digest digest = Digest.of(out -> quern.read(OUTPUT, out));
        quern.remove(OUTPUT);
        return digest;
    }

    /** What the job's command asks for: {@code run --jar JAR CLASS}, or {@code run NAME [--OPTION VALUE]...}. */
    private static JobRequest request(BenchJob job, String input) {
        List<String> words = job.quernWords();
        JobRequest request;
        if (words.get(1).equals("--jar")) {
            request = JobRequest.of(Path.of(words.get(2)), words.get(3));
        } else {
            BuiltInJob builtIn = BuiltInJob.all().stream()
                    .filter(known -> known.name().equals(words.get(1)))
                    .findFirst()
                    .orElseThrow();
            request = JobRequest.ofClassName(builtIn.type().getName());
            for (int i = 2; i < words.size(); i += 2) {
                request.param(words.get(i).substring("--".length()), words.get(i + 1));
            }
        }
        job.inputsIn(input).forEach(request::input);
        return request.output(OUTPUT);
    }
}
