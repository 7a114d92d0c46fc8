package quern.engine.testing;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import quern.common.io.FileTrees;
import quern.common.job.AttemptId;
import quern.common.job.InputRange;
import quern.common.job.JobSpec;
import quern.common.job.StageSpec;
import quern.common.job.TaskFailure;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol.Assignment;
import quern.common.job.WorkProtocol.JobBrief;
import quern.common.store.LocatedFile;
import quern.engine.plan.PlannedJob;
import quern.engine.shuffle.MapOutputFile;
import quern.engine.shuffle.Segment;
import quern.engine.shuffle.ShuffleInbox;
import quern.engine.task.TaskEnvironment;
import quern.engine.task.TaskFailedException;
import quern.engine.task.TaskRunner;

/** Stands in for scheduler, store and shuffle server: one task at a time, on files in memory. */
final class SequentialRun implements Closeable {
    private final JobSpec spec;
    private final Map<String, byte[]> inputs;
    private final Map<String, byte[]> files;
    private final Path root;
    private final List<Integer> tasks = new ArrayList<>();
    private final List<Integer> partitions = new ArrayList<>();
    private final Map<Integer, List<byte[]>> broadcasts = new HashMap<>();
    private final SortedMap<String, byte[]> parts = new TreeMap<>();

    SequentialRun(JobSpec spec, Map<String, byte[]> inputs, Map<String, byte[]> files) throws IOException {
        this.spec = spec;
        this.inputs = inputs;
        this.files = files;
        this.root = Files.createTempDirectory("quern-test");
    }

    JobOutput toEnd(TaskRunner runner, Supplier<PlannedJob> planner) throws IOException, TaskFailedException {
        List<List<List<InputRange>>> splits = new ArrayList<>();
        for (StageSpec stage : spec.stages()) {
            splits.add(
                    stage.shuffles().isEmpty()
                            ? split(stage)
                            : Collections.nCopies(
                                    partitions.get(stage.shuffles().getFirst()), List.of()));
            tasks.add(splits.getLast().size());
            partitions.add(
                    stage.sink() != StageSpec.Sink.SHUFFLE
                            ? 0
                            : stage.partitions() > 0
                                    ? stage.partitions()
                                    : spec.options().reducers());
        }
        JobBrief brief = new JobBrief(spec, tasks, partitions, List.of());
        Map<String, Long> counters = new TreeMap<>();
        List<TaskFailure.BadRecord> skipped = new ArrayList<>();
        for (int stage = 0; stage < splits.size(); stage++) {
            for (int task = 0; task < tasks.get(stage); task++) {
                Environment environment = new Environment(attempt(stage, task));
                TaskResult result = runner.run(
                        planner,
                        brief,
                        new Assignment(environment.attempt, splits.get(stage).get(task), false),
                        environment);
                FileTrees.delete(environment.workDirectory());
                FileTrees.delete(environment.scratchDirectory());
                result.counters().forEach((name, count) -> counters.merge(name, count, Long::sum));
                skipped.addAll(result.skipped());
                broadcasts.computeIfAbsent(stage, _ -> new ArrayList<>()).add(result.broadcast());
            }
        }
        return new JobOutput(parts, counters, skipped);
    }

    /** Cuts the files at every multiple of the split size, and lets short pieces share a task. */
    private List<List<InputRange>> split(StageSpec stage) {
        long splitBytes = spec.options().splitBytes();
        List<List<InputRange>> splits = new ArrayList<>(List.of(new ArrayList<>()));
        long room = splitBytes;
        for (String path : filesOf(stage)) {
            long size = content(path).length;
            LocatedFile file = new LocatedFile(path, size, 1, List.of());
            boolean whole = stage.splitting() == StageSpec.Splitting.WHOLE_FILES;
            boolean compressed =
                    StageSpec.UNSPLITTABLE_SUFFIXES.stream().anyMatch(path.toLowerCase(Locale.ROOT)::endsWith);
            long step = whole || compressed ? Math.max(1, size) : splitBytes;
            for (long offset = 0; offset < (whole ? step : size); offset += step) {
                long length = Math.min(step, size - offset);
                if (length > room && !splits.getLast().isEmpty() && stage.splitting() != StageSpec.Splitting.SAMPLED) {
                    splits.add(new ArrayList<>());
                    room = splitBytes;
                }
                splits.getLast().add(new InputRange(List.copyOf(inputs.keySet()).indexOf(path), file, offset, length));
                room -= length;
            }
        }
        return splits;
    }

    private Set<String> filesOf(StageSpec stage) {
        Set<String> found = new LinkedHashSet<>();
        for (String path : stage.paths()) {
            List<String> matches = inputs.keySet().stream()
                    .filter(input -> (input + "/").startsWith(path + "/"))
                    .sorted()
                    .toList();
            if (matches.isEmpty()) {
                throw new IllegalArgumentException("The job reads " + path + ", which is not among the test's inputs.");
            }
            found.addAll(matches);
        }
        return found;
    }

    private byte[] content(String path) {
        return requireNonNull(inputs.get(path));
    }

    private static AttemptId attempt(int stage, int task) {
        return new AttemptId("test", stage, task, 0);
    }

    @Override
    public void close() throws IOException {
        FileTrees.delete(root);
    }

    private final class Environment implements TaskEnvironment {
        private final AttemptId attempt;

        Environment(AttemptId attempt) throws IOException {
            this.attempt = attempt;
            Files.createDirectory(scratchDirectory());
            Files.createDirectory(workDirectory());
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                Files.setPosixFilePermissions(
                        Files.write(workDirectory().resolve(file.getKey()), file.getValue()),
                        PosixFilePermissions.fromString("r-x------"));
            }
        }

        @Override
        public Path workDirectory() {
            return root.resolve("work");
        }

        @Override
        public Path scratchDirectory() {
            return root.resolve("scratch");
        }

        @Override
        public Path shuffleOutput() {
            return root.resolve(attempt.toString());
        }

        @Override
        public SeekableByteChannel open(InputRange range) {
            return new SeekableInMemoryByteChannel(content(range.file().path()));
        }

        @Override
        public OutputStream createOutput(String name) {
            return new ByteArrayOutputStream() {
                @Override
                public void close() {
                    parts.put(name, toByteArray());
                }
            };
        }

        @Override
        public List<byte[]> broadcast(int stage) {
            return requireNonNull(broadcasts.get(stage));
        }

        /** As in a cluster, some outputs are read in place and the others are fetched. */
        @Override
        public void fetchShuffle(ShuffleInbox inbox) throws IOException {
            for (int stage : spec.stages().get(attempt.stage()).shuffles()) {
                for (int task = tasks.get(stage) - 1; task >= 0; task--) {
                    AttemptId source = attempt(stage, task);
                    Path path = root.resolve(source.toString());
                    try (FileChannel file = FileChannel.open(path)) {
                        Segment segment = MapOutputFile.segment(file, attempt.task());
                        if (task % 3 == 0) {
                            inbox.addLocal(source, path, segment);
                        } else {
                            byte[] bytes = Channels.newInputStream(file.position(segment.offset()))
                                    .readNBytes((int) segment.bytes());
                            inbox.receive(source, bytes.length).write(0, ByteBuffer.wrap(bytes));
                        }
                    }
                }
            }
        }

        @Override
        public void progress(double fraction) {}
    }
}
