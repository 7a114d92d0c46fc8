package quern.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quern.api.Job;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobClient;
import quern.common.job.JobOptions;
import quern.common.job.JobSpec;
import quern.common.job.Program;
import quern.engine.plan.JobLoader;
import quern.engine.plan.PlannedJob;

/** What to run, on what, and how. Each method is the option of {@code quern run} that has its name. */
public final class JobRequest {
    private final String className;
    private final List<Path> jars = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();
    private final List<String> inputs = new ArrayList<>();
    private final Map<String, String> params = new HashMap<>();
    private String name;
    private @Nullable String output;
    private Charset encoding = UTF_8;
    private @Nullable String outputFormat;
    private @Nullable String compression;
    private int reducers;
    private long splitBytes;
    private int replicas;
    private boolean force;
    private boolean backups = true;
    private int skipBadRecords;
    private Duration taskTimeout = Duration.ZERO;

    private JobRequest(String className) {
        this.className = className;
        name = className.substring(className.lastIndexOf('.') + 1);
    }

    /** A job on this program's class path. The jar or directory that it came from travels with it, and no other. */
    public static JobRequest of(Class<? extends Job> job) throws IOException {
        return of(ClassOrigin.jarOf(job), job.getName());
    }

    /** A job in a jar, by its full class name. */
    public static JobRequest of(Path jar, String className) {
        return ofClassName(className).lib(jar);
    }

    /** A job that is in a {@link #lib} or, with none, one of Quern's own that is on this program's class path too. */
    public static JobRequest ofClassName(String className) {
        return new JobRequest(className);
    }

    /** What lists of jobs call it. The default is its class's simple name. */
    public JobRequest name(String jobName) {
        name = jobName;
        return this;
    }

    /** Adds a file, directory or glob in the store to the job's {@code IN}. */
    public JobRequest input(String path) {
        inputs.add(path);
        return this;
    }

    /** The directory to make. */
    public JobRequest output(String path) {
        output = path;
        return this;
    }

    public JobRequest param(String key, String value) {
        params.put(key, value);
        return this;
    }

    /** Adds a local jar to the job's class path. */
    public JobRequest lib(Path jar) {
        jars.add(jar);
        return this;
    }

    /** Ships a local file to each task's directory. */
    public JobRequest file(Path file) {
        files.add(file);
        return this;
    }

    /** The input's character set. The default is UTF-8. */
    public JobRequest encoding(Charset charset) {
        encoding = charset;
        return this;
    }

    /** {@code text}, {@code csv} or {@code jsonl}. Null keeps the job's own. */
    public JobRequest outputFormat(@Nullable String format) {
        outputFormat = format;
        return this;
    }

    /** {@code gzip}, {@code zstd}, {@code bzip2} or {@code deflate}. Null keeps the job's own. */
    public JobRequest compress(@Nullable String method) {
        compression = method;
        return this;
    }

    /** How many parts the output has. 0 suits the input's size. */
    public JobRequest reducers(int count) {
        reducers = count;
        return this;
    }

    /** The input for each map task, in bytes. 0 leaves it to the cluster. */
    public JobRequest splitSize(long bytes) {
        splitBytes = bytes;
        return this;
    }

    /** Copies of the output. 0 leaves it to the cluster. */
    public JobRequest replicas(int count) {
        replicas = count;
        return this;
    }

    /** Whether to replace an output that is there, on success only. */
    public JobRequest force(boolean replace) {
        force = replace;
        return this;
    }

    /** Whether a slow task may run twice at once. It may, by default. */
    public JobRequest backups(boolean allowed) {
        backups = allowed;
        return this;
    }

    /** How many records the job's code may fail on. */
    public JobRequest skipBadRecords(int count) {
        skipBadRecords = count;
        return this;
    }

    /** How long a task may make no progress. Zero leaves it to the cluster. */
    public JobRequest taskTimeout(Duration timeout) {
        taskTimeout = timeout;
        return this;
    }

    /** Loads the job and asks it for its plan, with no cluster. {@link QuernClient#submit} does this for you. */
    public PreparedJob prepare() throws IOException {
        if (output == null) {
            throw new QuernException(ErrorCode.USAGE, "The job has no output. Name a directory with output().");
        }
        Map<Program.Shipped, Path> shipped = new HashMap<>();
        Program program = new Program(
                className,
                List.copyOf(inputs),
                output,
                Map.copyOf(params),
                encoding.name(),
                outputFormat,
                compression,
                describe(jars, shipped),
                describe(files, shipped));
        JobOptions options =
                new JobOptions(reducers, splitBytes, replicas, force, backups, skipBadRecords, taskTimeout.toMillis());
        ClassLoader loader = JobLoader.classLoader(jars);
        // With no jars the loader is Quern's own, which must stay open.
        try (Closeable _ = jars.isEmpty() ? null : (Closeable) loader) {
            PlannedJob plan = JobLoader.plan(program, loader);
            return new PreparedJob(
                    new JobSpec(name, program, plan.stages(), plan.fingerprint(), plan.output(), options), shipped);
        }
    }

    private static List<Program.Shipped> describe(List<Path> paths, Map<Program.Shipped, Path> shipped)
            throws IOException {
        Set<Program.Shipped> described = new LinkedHashSet<>();
        for (Path path : paths) {
            Program.Shipped file = JobClient.describe(path);
            described.add(file);
            shipped.put(file, path);
        }
        return List.copyOf(described);
    }
}
