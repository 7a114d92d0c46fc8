package quern.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.api.Job;
import quern.common.job.JobOptions;
import quern.common.job.JobSpec;
import quern.common.job.Program;
import quern.common.settings.Settings;
import quern.engine.plan.JobLoader;
import quern.engine.plan.PlannedJob;
import quern.engine.task.TaskFailedException;
import quern.engine.task.TaskRunner;

/**
 * Runs a job in a unit test: on the real engine, task after task, in the calling thread. Unlike a cluster, it fails a job
 * that uses borrowed bytes after their time.
 *
 * <pre>{@code
 * JobOutput output = JobTester.of(WordCount::new).input("a.txt", "to be or not to be").run();
 * assertEquals(List.of("be\t2", "not\t1", "or\t1", "to\t2"), output.lines());
 * }</pre>
 */
public final class JobTester {
    private final Supplier<? extends Job> job;
    private final Map<String, byte[]> inputs = new LinkedHashMap<>();
    private final Map<String, byte[]> files = new HashMap<>();
    private final Map<String, String> params = new HashMap<>();
    private @Nullable List<String> arguments;
    private @Nullable String outputFormat;
    private @Nullable String compression;
    private Charset encoding = UTF_8;
    private Settings settings = Settings.DEFAULTS;
    private int reducers = 1;
    private long splitBytes = 64 << 20;
    private long memoryBytes = 64 << 20;
    private int skipBadRecords;

    private JobTester(Supplier<? extends Job> job) {
        this.job = job;
    }

    /** Each task gets a job of its own from the supplier, as it does in a cluster. */
    public static JobTester of(Supplier<? extends Job> job) {
        return new JobTester(job);
    }

    public JobTester input(String path, String text) {
        return input(path, text.getBytes(UTF_8));
    }

    public JobTester input(String path, byte[] content) {
        inputs.put(path, content);
        return this;
    }

    /** The job's {@code IN} arguments: inputs, or directories of them. By default each input is one. */
    public JobTester arguments(String... paths) {
        arguments = List.of(paths);
        return this;
    }

    public JobTester param(String name, String value) {
        params.put(name, value);
        return this;
    }

    /** Like {@code --file}. */
    public JobTester file(String name, String text) {
        return file(name, text.getBytes(UTF_8));
    }

    public JobTester file(String name, byte[] content) {
        files.put(name, content);
        return this;
    }

    public JobTester reducers(int count) {
        reducers = count;
        return this;
    }

    public JobTester splitBytes(long bytes) {
        splitBytes = bytes;
        return this;
    }

    /** Each task's budget. A few KiB make it spill. */
    public JobTester memoryBytes(long bytes) {
        memoryBytes = bytes;
        return this;
    }

    public JobTester skipBadRecords(int count) {
        skipBadRecords = count;
        return this;
    }

    public JobTester encoding(Charset charset) {
        encoding = charset;
        return this;
    }

    public JobTester outputFormat(String name) {
        outputFormat = name;
        return this;
    }

    public JobTester compress(String name) {
        compression = name;
        return this;
    }

    public JobTester settings(Settings changed) {
        settings = changed;
        return this;
    }

    /**
     * Runs the job to its end.
     *
     * @throws JobFailedException if a task fails
     */
    public JobOutput run() {
        List<String> paths = arguments == null ? List.copyOf(inputs.keySet()) : arguments;
        Program program = new Program(
                job.get().getClass().getName(),
                paths,
                "/out",
                params,
                encoding.name(),
                outputFormat,
                compression,
                List.of(),
                List.of());
        Supplier<PlannedJob> planner = () -> JobLoader.plan(job.get(), program);
        PlannedJob planned = planner.get();
        JobOptions options = new JobOptions(reducers, splitBytes, 0, false, false, skipBadRecords, 0);
        JobSpec spec = new JobSpec("test", program, planned.stages(), planned.fingerprint(), planned.output(), options);
        try (SequentialRun run = new SequentialRun(spec, inputs, files)) {
            return run.toEnd(new TaskRunner(memoryBytes, settings, CheckedLoan::new), planner);
        } catch (TaskFailedException e) {
            throw new JobFailedException(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
