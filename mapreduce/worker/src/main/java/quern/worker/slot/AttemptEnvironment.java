package quern.worker.slot;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.Counters;
import quern.common.job.InputRange;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol;
import quern.common.store.WriteProtocol;
import quern.engine.shuffle.ShuffleInbox;
import quern.engine.task.TaskEnvironment;
import quern.worker.shuffle.ShuffleFetcher;

/** Connects one attempt in the engine to the node's disks, the store, other nodes and the master. */
final class AttemptEnvironment implements TaskEnvironment, Closeable {
    /** A smaller shipped file is copied for each attempt, which may then change it. A larger one is linked. */
    private static final long MAX_COPIED_BYTES = 4 << 20;

    private final SlotContext context;
    private final Runner.OpenJob job;
    private final Runner.RunAttempt attempt;
    private final Pulse pulse;
    private final Set<String> outputNames = new HashSet<>();
    private TaskStorage.@Nullable Output output;

    AttemptEnvironment(SlotContext context, Runner.OpenJob job, Runner.RunAttempt attempt, Pulse pulse) {
        this.context = context;
        this.job = job;
        this.attempt = attempt;
        this.pulse = pulse;
    }

    @Override
    public Path workDirectory() {
        return directory("task", job.files());
    }

    @Override
    public Path scratchDirectory() {
        return directory("scratch", Map.of());
    }

    /** Made on first use, since most attempts need none. */
    private Path directory(String name, Map<String, Path> files) {
        Path directory = attempt.paths().directory().resolve(name);
        try {
            if (!Files.isDirectory(directory)) {
                // One level at a time: a disk that has gone must not be made again on the one beneath it.
                if (!Files.isDirectory(attempt.paths().directory())) {
                    Files.createDirectory(attempt.paths().directory());
                }
                Files.createDirectory(directory);
                for (Map.Entry<String, Path> file : files.entrySet()) {
                    provide(file.getValue(), directory.resolve(file.getKey()));
                }
            }
            return directory;
        } catch (IOException e) {
            throw new QuernException(ErrorCode.IO, "Cannot prepare " + directory + ": " + e, e);
        }
    }

    private static void provide(Path shipped, Path target) throws IOException {
        if (Files.size(shipped) > MAX_COPIED_BYTES) {
            Files.createSymbolicLink(target, shipped);
        } else {
            Files.copy(shipped, target);
            Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwx------"));
        }
    }

    @Override
    public Path shuffleOutput() {
        return attempt.paths().output();
    }

    @Override
    public SeekableByteChannel open(InputRange range) throws IOException {
        WorkProtocol.OpenInput relocate = new WorkProtocol.OpenInput(job.id(), range.fileIndex());
        return context.storage()
                .open(
                        range.file(),
                        range.offset(),
                        range.length(),
                        () -> context.master().call(relocate));
    }

    @Override
    public OutputStream createOutput(String name) throws IOException {
        if (!outputNames.add(name)) {
            // The task is starting over.
            close();
            output = null;
            outputNames.retainAll(Set.of(name));
        }
        if (output == null) {
            output = context.storage()
                    .beginOutput(job.id(), job.brief().spec().options().replicas());
        }
        return output.create(name);
    }

    @Override
    public List<byte[]> broadcast(int stage) {
        return context.master().call(new WorkProtocol.ReadBroadcast(job.id(), stage));
    }

    @Override
    public void fetchShuffle(ShuffleInbox inbox) throws IOException {
        List<Integer> stages =
                job.brief().spec().stages().get(attempt.id().stage()).shuffles();
        int tasks =
                stages.stream().distinct().mapToInt(job.brief().tasks()::get).sum();
        new ShuffleFetcher(context.master(), context.node().id(), context.directories(), attempt.id(), inbox)
                .fetch(tasks, pulse::fetched);
    }

    @Override
    public void progress(double fraction) {
        pulse.advanced(fraction);
    }

    /** Adds what the attempt fetched and wrote to the engine's result. */
    TaskResult finish(TaskResult result) throws IOException {
        Map<String, Long> counters = new HashMap<>(result.counters());
        long fetchedBytes = pulse.of(attempt.id()).fetchedBytes();
        if (fetchedBytes > 0) {
            counters.put(Counters.FETCHED_BYTES, fetchedBytes);
        }
        WriteProtocol.Written written = output == null ? null : output.finish();
        return new TaskResult(
                counters, result.digest(), result.outputBytes(), result.broadcast(), written, result.skipped());
    }

    @Override
    public void close() throws IOException {
        if (output != null) {
            output.close();
        }
    }
}
