package quern.bench.workload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import quern.bench.input.Kind;
import quern.bench.measure.Digest;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.measure.WrongOutputException;
import quern.bench.system.Hdfs;
import quern.bench.system.QuernCluster;
import quern.bench.system.Storage;

/** One large file into the store and out again, each as a whole command, against an HDFS that syncs too. */
final class Transfers {
    static final String SCRATCH = "/transfers";
    static final String STORED = SCRATCH + "/file-";

    private Transfers() {}

    interface Command {
        void run(Object... words) throws IOException;
    }

    static void put(Context context) throws IOException {
        Path file = context.inputs().file(Kind.RECORDS, context.size());
        Digest content = Digest.of(file);

        Timing ours = checkedPut(context.systems().quern(), file, content, context);
        context.report().add("put", "quern", ours, content, "");

        if (context.peers().contains(Peer.HDFS)) {
            Hdfs hdfs = context.systems().hdfs(true);
            hdfs.perform("mkdir", SCRATCH);
            Timing theirs = timePut(hdfs::command, "-put", file, context);
            Digest.of(out -> hdfs.cat(STORED + theirs.runs(), out)).requireSame(content, "HDFS's copy");
            hdfs.remove(SCRATCH);
            context.report().add("put", "hdfs", theirs, content, Verdicts.faster(ours, theirs, 3));
        }
    }

    static Timing checkedPut(QuernCluster quern, Path file, Digest content, Context context) throws IOException {
        Timing timing = timePut(quern::command, "put", file, context);
        Digest.of(out -> quern.read(STORED + timing.runs(), out)).requireSame(content, "Quern's copy");
        quern.remove(SCRATCH);
        return timing;
    }

    static Timing timePut(Command command, String verb, Path file, Context context) throws IOException {
        PageCache.fill(List.of(file));
        return context.repeats().measure(run -> Timing.secondsOf(() -> command.run(verb, file, STORED + run)));
    }

    static void get(Context context) throws IOException {
        Path file = context.inputs().file(Kind.RECORDS, context.size());
        Digest content = Digest.of(file);

        QuernCluster quern = context.systems().quern();
        Timing ours = timeGet(quern, quern::command, "get", file, context);
        context.report().add("get", "quern", ours, content, "");

        if (context.peers().contains(Peer.HDFS)) {
            Hdfs hdfs = context.systems().hdfs(true);
            Timing theirs = timeGet(hdfs, hdfs::command, "-get", file, context);
            context.report().add("get", "hdfs", theirs, content, Verdicts.faster(ours, theirs, 2.5));
        }
    }

    static Timing timeGet(Storage storage, Command command, String verb, Path file, Context context)
            throws IOException {
        Path copy = context.workspace().work().resolve("copy");
        PageCache.fill(storage.load(file, STORED + 0));
        Timing timing = context.repeats().measure(_ -> {
            Files.deleteIfExists(copy);
            return Timing.secondsOf(() -> command.run(verb, STORED + 0, copy));
        });
        if (Files.mismatch(copy, file) >= 0) {
            throw new WrongOutputException("The file that '" + verb + "' fetched is not the one that was stored.");
        }
        Files.delete(copy);
        storage.remove(SCRATCH);
        return timing;
    }
}
