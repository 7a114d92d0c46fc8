package quern.worker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobClient;
import quern.common.job.Program;
import quern.common.job.WorkProtocol;
import quern.common.settings.WorkerSettings;
import quern.common.store.LocatedFile;
import quern.worker.disk.WorkDirectories;
import quern.worker.slot.Runner;
import quern.worker.slot.SlotContext;

/** A node's copies of jobs' jars and files, fetched once for each SHA-256. Used from the worker's thread. */
final class ShippedFiles {
    private static final class Copy {
        final CompletableFuture<Path> file;
        final Set<String> jobs = new HashSet<>();
        long releasedNanos;

        Copy(CompletableFuture<Path> file) {
            this.file = file;
        }
    }

    private final SlotContext context;
    private final Executor downloads;
    private final Duration idleTime;
    private final Map<String, Copy> copies = new HashMap<>();

    ShippedFiles(SlotContext context, Executor downloads) {
        this.context = context;
        this.downloads = downloads;
        idleTime = context.settings().get(WorkerSettings.RUNNER_IDLE_TIME);
    }

    /** Gets the job's files, and keeps them until it is {@link #release released}. */
    CompletableFuture<Runner.OpenJob> open(String job, WorkProtocol.JobBrief brief) {
        Map<String, CompletableFuture<Path>> files = new HashMap<>();
        for (LocatedFile shipped : brief.shipped()) {
            Copy copy = copies.get(shipped.path());
            if (copy == null || copy.file.isCompletedExceptionally() || isLost(copy)) {
                copy = new Copy(CompletableFuture.supplyAsync(() -> download(job, shipped), downloads));
                copies.put(shipped.path(), copy);
            }
            copy.jobs.add(job);
            files.put(shipped.path(), copy.file);
        }
        Program program = brief.spec().program();
        Function<Program.Shipped, Path> copyOf =
                shipped -> requireNonNull(files.get(shipped.sha256())).join();
        return CompletableFuture.allOf(files.values().toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> new Runner.OpenJob(
                        brief,
                        job,
                        program.jars().stream().map(copyOf).toList(),
                        program.files().stream().collect(Collectors.toMap(Program.Shipped::name, copyOf))));
    }

    private static boolean isLost(Copy copy) {
        return copy.file.isDone() && !Files.exists(copy.file.join());
    }

    void release(String job) {
        for (Copy copy : copies.values()) {
            if (copy.jobs.remove(job)) {
                copy.releasedNanos = System.nanoTime();
            }
        }
    }

    void expire() {
        copies.values().removeIf(copy -> {
            boolean unused = copy.jobs.isEmpty() && System.nanoTime() - copy.releasedNanos > idleTime.toNanos();
            if (unused) {
                copy.file.thenAccept(WorkDirectories::discard);
            }
            return unused;
        });
    }

    private Path download(String job, LocatedFile shipped) {
        Supplier<LocatedFile> relocate =
                () -> context.master().call(new WorkProtocol.DescribeJob(job)).shipped().stream()
                        .filter(file -> file.path().equals(shipped.path()))
                        .findFirst()
                        .orElseThrow();
        Path copy = context.directories().placeShipped(shipped.path());
        try (SeekableByteChannel source = context.storage().open(shipped, 0, shipped.size(), relocate)) {
            Files.copy(Channels.newInputStream(source), copy, StandardCopyOption.REPLACE_EXISTING);
            // Whatever is cached under this name will serve later jobs too.
            if (!JobClient.describe(copy).sha256().equals(shipped.path())) {
                throw new QuernException(
                        ErrorCode.INVALID, "A jar or file changed while the job was submitted. Run the job again.");
            }
            return Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("r-x------"));
        } catch (IOException | RuntimeException e) {
            WorkDirectories.discard(copy);
            throw QuernException.from(e);
        }
    }
}
