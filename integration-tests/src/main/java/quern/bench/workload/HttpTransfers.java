package quern.bench.workload;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import quern.bench.input.Kind;
import quern.bench.measure.Digest;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.system.Program;
import quern.bench.system.QuernCluster;
import quern.common.settings.Units;

/** One large file into the store and out again with curl, against {@code put} and {@code get}. */
final class HttpTransfers {
    private static final double TARGET = 2;

    private final Context context;
    private final QuernCluster quern;
    private final Path credentials;
    private final String root;

    HttpTransfers(Context context) throws IOException {
        this.context = context;
        quern = context.systems().quern();
        String token = quern.cluster().ok("token").out();
        credentials = Files.writeString(
                quern.cluster().home().directory().resolve("header"), "Authorization: Bearer " + token);
        root = requireNonNull(quern.cluster().status().web()) + "/webhdfs/v1";
    }

    void run() throws IOException {
        Path file = context.inputs().file(Kind.RECORDS, context.size());
        Digest content = Digest.of(file);
        long idle = quern.masterBytes("VmRSS");

        Timing put = Transfers.timePut(quern::command, "put", file, context);
        quern.remove(Transfers.SCRATCH);
        Timing upload = Transfers.timePut(
                words -> curl("-T", words[1], root + words[2] + "?op=CREATE"), "CREATE", file, context);
        Digest.of(out -> quern.read(Transfers.STORED + upload.runs(), out)).requireSame(content, "The uploaded copy");
        quern.remove(Transfers.SCRATCH);
        long afterUploads = quern.masterBytes("VmHWM");
        context.report().add("http-in", "put", put, content, "");
        context.report().add("http-in", "curl", upload, content, Verdicts.within(upload, put, TARGET));

        Timing get = Transfers.timeGet(quern, quern::command, "get", file, context);
        Timing download = Transfers.timeGet(
                quern, words -> curl(root + words[1] + "?op=OPEN", "-o", words[2]), "OPEN", file, context);
        context.report().add("http-out", "get", get, content, "");
        context.report().add("http-out", "curl", download, content, Verdicts.within(download, get, TARGET));
        context.report()
                .addText(
                        "The master held %s before HTTP, at most %s through %d uploads, and %s through %d downloads more."
                                .formatted(
                                        Units.formatSize(idle),
                                        Units.formatSize(afterUploads),
                                        upload.runs(),
                                        Units.formatSize(quern.masterBytes("VmHWM")),
                                        download.runs()));
    }

    private void curl(Object... arguments) throws IOException {
        List<String> command = Stream.concat(Stream.of("curl", "-fsSL", "-H", "@" + credentials), Stream.of(arguments))
                .map(Object::toString)
                .toList();
        Program.run(new ProcessBuilder(command), context.workspace().log("curl"), OutputStream.nullOutputStream());
    }
}
