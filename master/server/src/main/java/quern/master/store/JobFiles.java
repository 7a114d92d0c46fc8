package quern.master.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.WriteProtocol.Written;
import quern.master.history.History;
import quern.master.journal.Table;
import quern.master.journal.Tables;
import quern.master.loop.Environment;
import quern.master.loop.Steps;
import quern.master.membership.Member;
import quern.master.membership.Members;
import quern.master.namespace.Directory;
import quern.master.namespace.Entry;
import quern.master.namespace.FileEntry;
import quern.master.namespace.Forest;
import quern.master.namespace.Namespace;
import quern.master.namespace.StorePath;
import quern.master.namespace.Walk;
import quern.master.namespace.Walk.Visit;
import quern.master.replica.ChunkMap;
import quern.master.replica.Replica;
import quern.master.replica.StoredChunk;
import quern.master.scheduler.JobStore;
import quern.master.write.Writes;

/** The store as jobs use it. A job holds references to its inputs' chunks, and builds its output in a hidden tree. */
final class JobFiles implements JobStore {
    private static final Table<Pinned> PINS = new Table<>('p', Pinned.class);
    private static final String SUCCESS = "_SUCCESS";

    /** The chunks of one file, as they were when the job took its references. */
    private record Held(List<StoredChunk> chunks, int replicas) {}

    private record Pin(Pinned files, List<Held> held) {}

    private final Environment environment;
    private final History history;
    private final Members members;
    private final ChunkMap chunks;
    private final Forest forest;
    private final Namespace namespace;
    private final Writes writes;
    private final Map<String, Pin> pins = new HashMap<>();

    JobFiles(
            Environment environment,
            History history,
            Members members,
            ChunkMap chunks,
            Forest forest,
            Namespace namespace,
            Writes writes) {
        this.environment = environment;
        this.history = history;
        this.members = members;
        this.chunks = chunks;
        this.forest = forest;
        this.namespace = namespace;
        this.writes = writes;
    }

    void load(Tables tables) {
        tables.scan(
                PINS,
                (job, pinned) -> hold(
                        job,
                        pinned,
                        Stream.concat(pinned.files().stream(), pinned.shipped().stream())
                                .map(file -> new Held(
                                        file.chunks().stream().map(chunks::load).toList(), file.replicas()))));
    }

    @Override
    public Pinned pin(String job, List<String> paths, @Nullable Written shipped, String output, boolean force) {
        StorePath outputPath = StorePath.parse(output);
        JobInputs inputs = new JobInputs(forest.visible(), outputPath);
        Map<String, List<Integer>> matches = new LinkedHashMap<>();
        paths.forEach(path -> matches.computeIfAbsent(path, inputs::resolve));
        namespace.checkInstallable(outputPath, force);
        Consumer<Optional<Entry>> pinWithShipped = tree -> {
            List<Visit> shippedFiles = tree.map(JobFiles::filesIn).orElse(List.of());
            Pinned pinned = new Pinned(
                    inputs.files(),
                    matches,
                    shippedFiles.stream()
                            .map(visit -> JobInputs.describe(visit.path().substring(1), (FileEntry) visit.entry()))
                            .toList());
            hold(
                    job,
                    pinned,
                    Stream.concat(
                                    inputs.entries().stream(),
                                    shippedFiles.stream().map(visit -> (FileEntry) visit.entry()))
                            .map(file -> new Held(file.chunks(), file.replicas())));
            history.put(PINS, job, pinned);
        };
        if (shipped == null) {
            pinWithShipped.accept(Optional.empty());
        } else {
            writes.finish(shipped, pinWithShipped);
        }
        return pinned(job);
    }

    private void hold(String job, Pinned pinned, Stream<Held> files) {
        Pin pin = new Pin(pinned, files.toList());
        pins.put(job, pin);
        for (Held file : pin.held()) {
            for (StoredChunk chunk : file.chunks()) {
                chunks.hold(chunk, file.replicas());
            }
        }
    }

    private static List<Visit> filesIn(Entry tree) {
        List<Visit> files = new ArrayList<>();
        Walk walk = new Walk(tree, "/");
        for (Visit visit = walk.next(); visit != null; visit = walk.next()) {
            if (visit.entry() instanceof FileEntry) {
                files.add(visit);
            }
        }
        return files;
    }

    @Override
    public Pinned pinned(String job) {
        return requireNonNull(pins.get(job)).files();
    }

    @Override
    public List<NodeRef> holders(long id) {
        StoredChunk chunk = chunks.find(id);
        return chunk == null
                ? List.of()
                : chunk.holders(Replica::isReadable).stream().map(Member::ref).toList();
    }

    @Override
    public boolean takesWork(String node) {
        Member member = members.find(node);
        return member == null || member.isServing();
    }

    @Override
    public void noteSlow(String node) {
        members.noteSlow(node);
    }

    @Override
    public void commit(String job, Written written) {
        writes.finish(
                written,
                tree -> tree.map(JobFiles::filesIn).orElse(List.of()).forEach(visit -> {
                    StorePath path = StorePath.parse(visit.path());
                    if (path.isRoot()) {
                        throw new QuernException(ErrorCode.INVALID, "A task's output file needs a name.");
                    }
                    Directory parent = forest.makeDirectories(output(job), path.parent());
                    purgeIfPresent(parent.child(path.name()));
                    forest.move(visit.entry(), parent, path.name());
                }));
    }

    private Directory output(String job) {
        return forest.makeDirectories(forest.jobs(), new StorePath(List.of(job)));
    }

    private void purgeIfPresent(@Nullable Entry entry) {
        if (entry != null) {
            forest.purge(entry);
        }
    }

    @Override
    public void discard(Written written) {
        writes.abort(written.write());
    }

    @Override
    public void clearOutput(String job) {
        purgeIfPresent(forest.jobs().child(job));
    }

    @Override
    public void publish(String job, String output, boolean force) {
        Directory hidden = output(job);
        if (hidden.child(SUCCESS) == null) {
            forest.addFile(hidden, SUCCESS, namespace.replicas(0), List.of());
        }
        namespace.install(hidden, StorePath.parse(output), force);
    }

    @Override
    public void release(String job) {
        clearOutput(job);
        Pin pin = pins.remove(job);
        if (pin != null) {
            history.delete(PINS, job);
            Steps.repeat(environment, new Release(pin.held().iterator()), () -> {});
        }
    }

    /** Lets go of one chunk at a time. */
    private final class Release implements BooleanSupplier {
        private final Iterator<Held> files;
        private Held file = new Held(List.of(), 0);
        private int released;

        Release(Iterator<Held> files) {
            this.files = files;
        }

        @Override
        public boolean getAsBoolean() {
            if (released < file.chunks().size()) {
                chunks.release(file.chunks().get(released++), file.replicas());
            } else if (files.hasNext()) {
                file = files.next();
                released = 0;
            } else {
                return false;
            }
            return true;
        }
    }
}
