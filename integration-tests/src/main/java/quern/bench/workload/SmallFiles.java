package quern.bench.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import quern.bench.input.Kind;
import quern.bench.measure.Digest;
import quern.bench.measure.Repeats;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.measure.WrongOutputException;
import quern.bench.system.BenchJob;
import quern.bench.system.Hdfs;
import quern.bench.system.QuernCluster;
import quern.client.QuernClient;
import quern.client.StoreFiles;
import quern.common.io.FileTrees;
import quern.common.store.FileStatus;

/** 10,000 files of 1 KiB. Quern syncs them, and HDFS does not. */
final class SmallFiles {
    private static final int FILES = 10_000;
    private static final int FILE_BYTES = 1024;
    private static final int THREADS = 16;
    private static final int FEW_DOZEN = 48;
    private static final String SCRATCH = "/small";

    private SmallFiles() {}

    interface Operation {
        void apply(int file) throws IOException;
    }

    /** Creates a run's files in a directory, or renames them. */
    private interface Phase {
        void run(String directory) throws IOException;
    }

    /** Loads a directory with one command, and counts its words. */
    static void putAndCount(Context context) throws IOException {
        int files = context.scale(FILES);
        Path directory = Files.createTempDirectory(context.workspace().work(), "small");
        Digest counts = cutText(context.inputs().file(Kind.TEXT, (files + 1L) * FILE_BYTES), files, directory);

        QuernCluster quern = context.systems().quern();
        Timing ours = time(path -> quern.command("put", directory, path), context.repeats());
        context.report().add("small-put", "quern", ours, files + " files", "");
        count(quern, counts, context);
        quern.remove(SCRATCH);

        if (context.peers().contains(Peer.HDFS)) {
            Hdfs hdfs = context.systems().hdfs(false);
            hdfs.perform("mkdir", SCRATCH);
            // -d writes each file under its final name, which spares HDFS a rename.
            Timing theirs = time(path -> hdfs.command("-put", "-d", "-t", THREADS, directory, path), context.repeats());
            hdfs.perform("check", directory(theirs.runs()), files, FILE_BYTES);
            hdfs.remove(SCRATCH);
            context.report().add("small-put", "hdfs", theirs, files + " files", Verdicts.faster(ours, theirs, 10));
        }
        FileTrees.delete(directory);
    }

    /** Cuts a text into files, and returns what a word count of them must give. */
    private static Digest cutText(Path text, int files, Path directory) throws IOException {
        Map<String, Integer> counts = new HashMap<>();
        try (InputStream in = Files.newInputStream(text)) {
            for (int file = 0; file < files; file++) {
                byte[] piece = in.readNBytes(FILE_BYTES);
                Files.write(directory.resolve("file" + file), piece);
                new String(piece, ISO_8859_1)
                        .replace(' ', '\n')
                        .lines()
                        .filter(word -> !word.isEmpty())
                        .forEach(word -> counts.merge(word, 1, Integer::sum));
            }
        }
        return Digest.of(out -> {
            for (Map.Entry<String, Integer> count : counts.entrySet()) {
                out.write((count.getKey() + "\t" + count.getValue() + "\n").getBytes(ISO_8859_1));
            }
        });
    }

    private static void count(QuernCluster quern, Digest expected, Context context) throws IOException {
        BenchJob job = BenchJob.named("wordcount").withQuernOptions("--force");
        String output = SCRATCH + "/counts";
        int tasks = quern.describe(job, directory(1), output)
                .path("stages")
                .valueStream()
                .mapToInt(stage -> stage.path("tasks").asInt())
                .sum();
        Timing timing = time(_ -> quern.run(job, directory(1), output), context.repeats());
        Digest.of(out -> quern.read(output, out)).requireSame(expected, "The count of the small files");
        context.report()
                .add(
                        "small-count",
                        "quern",
                        timing,
                        expected,
                        Verdicts.judge(tasks + " tasks", "a few dozen", tasks <= FEW_DOZEN));
    }

    /** Creates files one by one from many threads of one open client, and renames them likewise. */
    static void createAndRename(Context context) throws IOException {
        int files = context.scale(FILES);
        QuernCluster quern = context.systems().quern();
        Timing created;
        Timing renamed;
        try (QuernClient client = QuernClient.connect(quern.cluster().home().directory())) {
            StoreFiles store = client.files();
            byte[] content = new byte[FILE_BYTES];
            created = time(
                    directory ->
                            inParallel(files, file -> store.write(directory + "/a" + file, out -> out.write(content))),
                    context.repeats());
            renamed =
                    timeRenames((from, to) -> inParallel(files, file -> store.rename(from + file, to + file)), context);
            List<FileStatus> stored = store.list(directory(1));
            if (stored.size() != files || stored.stream().anyMatch(file -> file.size() != FILE_BYTES)) {
                throw new WrongOutputException("Quern does not hold the " + files + " files that were written.");
            }
        }
        quern.remove(SCRATCH);
        context.report().add("small-create", "quern", created, files + " files", "");
        context.report().add("small-rename", "quern", renamed, files + " files", "");

        if (context.peers().contains(Peer.HDFS)) {
            Hdfs hdfs = context.systems().hdfs(false);
            Timing theyCreated = time(
                    directory -> hdfs.perform("create", directory + "/a", files, FILE_BYTES, THREADS),
                    context.repeats());
            Timing theyRenamed = timeRenames((from, to) -> hdfs.perform("rename", from, to, files, THREADS), context);
            hdfs.perform("check", directory(1), files, FILE_BYTES);
            hdfs.remove(SCRATCH);
            context.report()
                    .add(
                            "small-create",
                            "hdfs",
                            theyCreated,
                            files + " files",
                            Verdicts.faster(created, theyCreated, 10));
            context.report()
                    .add(
                            "small-rename",
                            "hdfs",
                            theyRenamed,
                            files + " files",
                            Verdicts.faster(renamed, theyRenamed, 2));
        }
    }

    /** Gives every file that has one prefix another. */
    private interface Renaming {
        void run(String from, String to) throws IOException;
    }

    /** Renames the first run's files back and forth. */
    private static Timing timeRenames(Renaming renaming, Context context) throws IOException {
        List<String> prefixes = List.of(directory(1) + "/b", directory(1) + "/a");
        return context.repeats()
                .measure(run -> Timing.secondsOf(() -> renaming.run(prefixes.get(run % 2), prefixes.get(1 - run % 2))));
    }

    private static Timing time(Phase phase, Repeats repeats) throws IOException {
        return repeats.measure(run -> Timing.secondsOf(() -> phase.run(directory(run))));
    }

    private static String directory(int run) {
        return SCRATCH + "/run-" + run;
    }

    static void inParallel(int files, Operation operation) {
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            IntStream.range(0, files)
                    .mapToObj(file -> CompletableFuture.runAsync(
                            () -> {
                                try {
                                    operation.apply(file);
                                } catch (IOException e) {
                                    throw new UncheckedIOException(e);
                                }
                            },
                            threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }
}
