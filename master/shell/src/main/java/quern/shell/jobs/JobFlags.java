package quern.shell.jobs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import quern.client.JobRequest;
import quern.client.PreparedJob;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobClient;
import quern.common.settings.Settings;
import quern.shell.cli.Converters;
import quern.shell.cli.Session;
import quern.shell.console.Console;
import quern.shell.local.LocalCluster;

/** The options of every command that submits a job. Mix it in, and call {@link #run}. */
public final class JobFlags {

    @Option(names = "--local", description = "Run on local files, with no cluster.")
    private boolean local;

    @Option(
            names = {"-f", "--force"},
            description = "Replace OUT, on success only.")
    private boolean force;

    @Option(
            names = "--reducers",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "How many output parts. The default suits the input's size.")
    private int reducers;

    @Option(
            names = "--split-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Input for each map task.")
    private long splitBytes;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            converter = Converters.Replicas.class,
            description = "Copies of the output.")
    private int replicas;

    @Option(names = "--file", paramLabel = "LOCAL", description = "Ship a file to each task's directory.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--encoding", paramLabel = "NAME", description = "The input's character set. The default is UTF-8.")
    private String encoding = "UTF-8";

    @Option(names = "--output-format", paramLabel = "text|csv|jsonl", description = "How records are written.")
    private @Nullable String outputFormat;

    @Option(
            names = "--compress",
            paramLabel = "gzip|zstd|bzip2|deflate",
            description = "Compress each part of the output.")
    private @Nullable String compression;

    @Option(names = "--no-backups", description = "Never run a slow task twice at once, for tasks with side effects.")
    private boolean noBackups;

    @Option(
            names = "--skip-bad-records",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Skip, and list, up to N records that the job's code fails on.")
    private int skipBadRecords;

    @Option(
            names = "--task-timeout",
            paramLabel = "TIME",
            description = "Fail a task that makes no progress for this long, such as 10m.")
    private Duration taskTimeout = Duration.ZERO;

    @Option(names = "--detach", description = "Print the job's id, and do not wait.")
    private boolean detach;

    @Option(names = "--json", description = "Print the job as JSON when it ends.")
    private boolean json;

    /** Plans the job, submits it, and unless told to detach follows it to its end. */
    public void run(Session session, Submission submission) throws IOException {
        check();
        PreparedJob job = request(submission).prepare();
        if (local) {
            try (LocalCluster cluster = LocalCluster.start(Settings.DEFAULTS)) {
                submit(cluster.jobs(), session.console(), job);
            }
        } else {
            submit(session.jobs(), session.console(), job);
        }
    }

    private void check() {
        if (local && detach) {
            throw new QuernException(ErrorCode.USAGE, "A --local job runs inside this command, so it cannot --detach.");
        }
        try {
            var _ = Charset.forName(encoding);
        } catch (IllegalArgumentException e) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    "There is no encoding '" + encoding + "'. Try UTF-8, ISO-8859-1 or windows-1252.",
                    e);
        }
    }

    private JobRequest request(Submission submission) {
        JobRequest request = JobRequest.ofClassName(submission.className())
                .name(submission.name())
                .output(submission.output())
                .encoding(Charset.forName(encoding))
                .outputFormat(outputFormat)
                .compress(compression)
                .reducers(reducers)
                .splitSize(splitBytes)
                .replicas(replicas)
                .force(force)
                .backups(!noBackups)
                .skipBadRecords(skipBadRecords)
                .taskTimeout(taskTimeout);
        submission.inputs().forEach(request::input);
        submission.params().forEach(request::param);
        submission.jars().forEach(request::lib);
        files.forEach(request::file);
        return request;
    }

    private void submit(JobClient jobs, Console console, PreparedJob job) {
        // Ctrl-C must wait for the id, or the job could start with nobody able to cancel it.
        String id = CompletableFuture.supplyAsync(
                        () -> {
                            try {
                                return job.submit(jobs);
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        },
                        Thread::startVirtualThread)
                .join();
        if (!detach) {
            new JobWatcher(jobs, console, json).own(id);
        } else if (json) {
            console.printJson(JobJson.of(jobs.status(id), List.of()));
        } else {
            console.print(id);
        }
    }
}
