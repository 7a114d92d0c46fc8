package quern.shell.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.job.JobClient;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.Chunk;
import quern.common.store.LocatedFile;
import quern.common.store.WriteProtocol;
import quern.master.scheduler.JobStore;
import quern.worker.slot.TaskStorage;

/** Local files in the place of the store, for both the scheduler and the tasks. Inputs are read where they lie. */
final class LocalFiles implements JobStore, TaskStorage, JobClient.Shipper, AutoCloseable {
    private record Job(Pinned pinned, StagedOutput output) {}

    private interface Change {
        void apply() throws IOException;
    }

    private final NodeRef node;
    private final int chunkBytes;
    private final Map<String, Path> shipped = new ConcurrentHashMap<>();
    /** Which file each name stood for at submission. */
    private final Map<String, Object> identities = new ConcurrentHashMap<>();

    private final Map<String, Job> jobs = new ConcurrentHashMap<>();
    private final AtomicLong ids = new AtomicLong();

    LocalFiles(NodeRef node, Settings settings) {
        this.node = node;
        chunkBytes = Math.toIntExact(settings.get(StoreSettings.CHUNK_SIZE));
    }

    @Override
    public String ship(Map<String, Path> files, Function<WriteProtocol.Written, String> submit) {
        shipped.putAll(files);
        return submit.apply(written(0, files.keySet()));
    }

    @Override
    public Pinned pin(
            String job, List<String> paths, WriteProtocol.@Nullable Written jars, String output, boolean force) {
        try {
            Path target = Path.of(output).toAbsolutePath().normalize();
            // A link is replaced itself, and what it points to stays.
            Path replaced = Files.exists(target) && !Files.isSymbolicLink(target) ? target.toRealPath() : target;
            List<InputFile> files = new ArrayList<>();
            Map<Path, Integer> indexes = new HashMap<>();
            Map<String, List<Integer>> matches = new HashMap<>();
            for (String pattern : paths) {
                List<Integer> matched = new ArrayList<>();
                for (Path file : inputsOf(pattern, replaced)) {
                    if (indexes.putIfAbsent(file.normalize(), files.size()) == null) {
                        files.add(describe(file.toString(), file));
                    }
                    matched.add(indexes.get(file.normalize()));
                }
                matches.put(pattern, matched);
            }
            requireReplaceable(target, replaced, force);
            List<InputFile> travelling = new ArrayList<>();
            for (WriteProtocol.WrittenFile file : jars == null ? List.<WriteProtocol.WrittenFile>of() : jars.files()) {
                travelling.add(describe(file.name(), requireNonNull(shipped.get(file.name()))));
            }
            Pinned pinned = new Pinned(files, matches, travelling);
            jobs.put(job, new Job(pinned, new StagedOutput(target, job)));
            return pinned;
        } catch (IOException e) {
            throw QuernException.from(e);
        }
    }

    private static List<Path> inputsOf(String pattern, Path output) throws IOException {
        List<Path> inputs = new ArrayList<>();
        for (Path match : LocalInputs.match(pattern)) {
            List<Path> files = LocalInputs.files(match);
            requireOutside(output, match);
            for (Path file : files) {
                requireOutside(output, file);
            }
            inputs.addAll(files);
        }
        return inputs;
    }

    private static void requireOutside(Path output, Path input) throws IOException {
        if (input.normalize().startsWith(output) || input.toRealPath().startsWith(output)) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "The output " + output + " holds the input " + input + ". Choose another output.");
        }
    }

    private static void requireReplaceable(Path target, Path replaced, boolean force) throws IOException {
        if (!force) {
            StagedOutput.requireFree(target);
        } else if (Path.of("").toRealPath().startsWith(replaced)) {
            throw new QuernException(
                    ErrorCode.INVALID, "The output " + target + " holds the current directory. Choose another output.");
        }
    }

    /** Cuts the file into chunks that exist only in name, so that it is split as a stored one would be. */
    private InputFile describe(String name, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            identities.put(name, identityOf(file));
            long size = channel.size();
            List<Chunk> chunks = new ArrayList<>();
            for (long offset = 0; offset < size; offset += chunkBytes) {
                chunks.add(new Chunk(ids.incrementAndGet(), (int) Math.min(chunkBytes, size - offset), 0));
            }
            return new InputFile(name, size, 1, chunks);
        }
    }

    @Override
    public Pinned pinned(String job) {
        return job(job).pinned();
    }

    @Override
    public List<NodeRef> holders(long chunk) {
        return List.of(node);
    }

    @Override
    public boolean takesWork(String id) {
        return true;
    }

    @Override
    public void commit(String job, WriteProtocol.Written written) {
        change(() -> job(job).output().commit(written));
    }

    /** Its files go with the rest of the hidden directory. */
    @Override
    public void discard(WriteProtocol.Written written) {}

    @Override
    public void clearOutput(String job) {
        change(job(job).output()::clear);
    }

    @Override
    public void publish(String job, String output, boolean force) {
        change(() -> job(job).output().publish(force));
    }

    @Override
    public void release(String job) {
        Job released = jobs.remove(job);
        if (released != null) {
            released.output().delete();
        }
    }

    @Override
    public SeekableByteChannel open(LocatedFile file, long offset, long length, Supplier<LocatedFile> relocate)
            throws IOException {
        Path path = shipped.getOrDefault(file.path(), Path.of(file.path()));
        if (!Files.exists(path) || !identityOf(path).equals(identities.get(file.path()))) {
            throw new QuernException(
                    ErrorCode.INVALID, path + " was replaced by another file, or removed, while the job ran.");
        }
        return new FilePrefix(path, file.size()).position(offset);
    }

    private static Object identityOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    @Override
    public Output beginOutput(String job, int replicas) throws IOException {
        long write = ids.incrementAndGet();
        Path directory = Files.createDirectory(job(job).output().directoryOf(write));
        Map<String, OutputStream> files = new LinkedHashMap<>();
        return new Output() {
            @Override
            public OutputStream create(String name) throws IOException {
                OutputStream file = Files.newOutputStream(directory.resolve(name), StandardOpenOption.CREATE_NEW);
                files.put(name, file);
                return file;
            }

            @Override
            public WriteProtocol.Written finish() throws IOException {
                for (String name : files.keySet()) {
                    DurableFiles.sync(directory.resolve(name));
                }
                return written(write, files.keySet());
            }

            @Override
            public void close() throws IOException {
                for (OutputStream file : files.values()) {
                    file.close();
                }
            }
        };
    }

    @Override
    public void close() {
        jobs.keySet().forEach(this::release);
    }

    private static WriteProtocol.Written written(long write, Set<String> names) {
        return new WriteProtocol.Written(
                write,
                names.stream()
                        .map(name -> new WriteProtocol.WrittenFile(name, false, 1, List.of()))
                        .toList());
    }

    private Job job(String id) {
        Job job = jobs.get(id);
        if (job == null) {
            throw new QuernException(ErrorCode.STALE, "Job " + id + " has ended.");
        }
        return job;
    }

    private static void change(Change change) {
        try {
            change.apply();
        } catch (IOException e) {
            throw QuernException.from(e);
        }
    }
}
