package quern.worker.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.FileTrees;
import quern.common.job.AttemptId;
import quern.common.job.LogProtocol;
import quern.common.rpc.Routes;

/** The logs of a node's attempts: a directory for each job, kept for a bounded time and within a bounded size. */
public final class LogStore {
    private static final Logger LOG = LoggerFactory.getLogger(LogStore.class);
    private static final Pattern JOB_ID = Pattern.compile("[\\w-]+");

    private final Path root;
    private final Duration retention;
    private final long maxBytes;

    public LogStore(Path root, Duration retention, long maxBytes) {
        this.root = root.toAbsolutePath();
        this.retention = retention;
        this.maxBytes = maxBytes;
    }

    public void route(Routes routes, Executor executor) {
        routes.on(LogProtocol.ReadLogs.class, executor, (request, call) -> call.reply(read(request.attempts())));
    }

    public Path pathOf(AttemptId attempt) {
        if (!JOB_ID.matcher(attempt.job()).matches()) {
            throw new QuernException(ErrorCode.INVALID, "'" + attempt.job() + "' is not a job's id.");
        }
        return root.resolve(attempt.job()).resolve(attempt + ".log");
    }

    List<String> read(List<AttemptId> attempts) throws IOException {
        if (attempts.size() > LogProtocol.ReadLogs.MAX_ATTEMPTS) {
            throw new QuernException(
                    ErrorCode.INVALID, "Ask for at most " + LogProtocol.ReadLogs.MAX_ATTEMPTS + " logs at a time.");
        }
        List<String> logs = new ArrayList<>();
        for (AttemptId attempt : attempts) {
            Path file = pathOf(attempt);
            logs.add(Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "");
        }
        return logs;
    }

    /** Deletes the logs of jobs that have long been silent, then the oldest ones until the rest fit. */
    public void expire() {
        record Job(File directory, long modifiedMillis) {}
        List<Job> newestFirst = children(root.toFile())
                .map(directory -> new Job(directory, directory.lastModified()))
                .sorted(Comparator.comparingLong(Job::modifiedMillis).reversed())
                .toList();
        long oldestMillis = System.currentTimeMillis() - retention.toMillis();
        long newerBytes = 0;
        for (Job job : newestFirst) {
            newerBytes += children(job.directory()).mapToLong(File::length).sum();
            if (job.modifiedMillis() < oldestMillis || newerBytes > maxBytes) {
                try {
                    FileTrees.delete(job.directory().toPath());
                } catch (IOException e) {
                    LOG.warn("Cannot delete the logs in {}: {}", job.directory(), e.toString());
                }
            }
        }
    }

    private static Stream<File> children(File directory) {
        return Stream.ofNullable(directory.listFiles()).flatMap(Arrays::stream);
    }
}
