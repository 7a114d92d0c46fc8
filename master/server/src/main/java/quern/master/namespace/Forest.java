package quern.master.namespace;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.Chunk;
import quern.master.history.History;
import quern.master.journal.Keys;
import quern.master.journal.Table;
import quern.master.journal.Tables;
import quern.master.loop.Environment;
import quern.master.loop.Steps;
import quern.master.replica.ChunkMap;
import quern.master.replica.StoredChunk;

/**
 * Every entry there is, and its journal records. Users see one tree. The trash, open writes and the like are further
 * trees, so publishing, removing and restoring are each one rename. Callers check what they ask for.
 */
public final class Forest {
    private static final Table<Stored> ENTRIES = new Table<>('f', Stored.class);
    private static final Table<Chunk[]> PAGES = new Table<>('x', Chunk[].class);

    /** A file's first chunks are in its record and the rest in pages, so a rename or append writes little. */
    private static final int CHUNKS_PER_PAGE = 64;

    /** Lower ids are kept for roots. */
    private static final long FIRST_ID = 16;

    /** A directory has no chunks. */
    record Stored(
            long parent,
            String name,
            long modified,
            int replicas,
            @Nullable List<Chunk> chunks) {}

    private final Directory visible = new Directory(1);
    private final Directory trash = new Directory(2);
    private final Directory writes = new Directory(3);
    private final Directory jobs = new Directory(4);
    private final Directory copies = new Directory(5);
    private final Directory purged = new Directory(6);
    private final Environment environment;
    private final History history;
    private final ChunkMap chunks;
    private long nextId = FIRST_ID;
    private boolean dismantling;

    public Forest(Environment environment, History history, ChunkMap chunks) {
        this.environment = environment;
        this.history = history;
        this.chunks = chunks;
    }

    public void load(Tables tables) {
        Map<Long, List<Chunk>> laterChunks = new HashMap<>();
        tables.scan(
                PAGES,
                (key, page) ->
                        Collections.addAll(laterChunks.computeIfAbsent(Keys.parse(key), _ -> new ArrayList<>()), page));
        Map<Long, Directory> directories = new HashMap<>();
        List.of(visible, trash, writes, jobs, copies, purged).forEach(root -> directories.put(root.id, root));
        tables.scan(ENTRIES, (key, stored) -> {
            long id = Keys.parse(key);
            Entry entry;
            if (stored.chunks() == null) {
                entry = directories.computeIfAbsent(id, Directory::new);
            } else {
                FileEntry file = new FileEntry(id, stored.replicas());
                load(file, stored.chunks());
                load(file, laterChunks.getOrDefault(id, List.of()));
                entry = file;
            }
            entry.modifiedMillis = stored.modified();
            directories.computeIfAbsent(stored.parent(), Directory::new).attach(stored.name(), entry);
            nextId = id + 1;
        });
        copies.children().forEach(this::purge);
        dismantleSoon();
    }

    private void load(FileEntry file, List<Chunk> stored) {
        if (!stored.isEmpty()) {
            List<StoredChunk> loaded = new ArrayList<>(stored.size());
            stored.forEach(chunk -> loaded.add(chunks.load(chunk)));
            extend(file, loaded);
        }
    }

    public Directory visible() {
        return visible;
    }

    /** Holds the tree of each open write, named by its id. */
    public Directory writes() {
        return writes;
    }

    /** Holds the output of each running job, named by its id. */
    public Directory jobs() {
        return jobs;
    }

    Directory trash() {
        return trash;
    }

    /** Holds copies that are not whole yet. */
    Directory copies() {
        return copies;
    }

    public Directory addDirectory(Directory parent, String name) {
        Directory directory = new Directory(nextId++);
        directory.modifiedMillis = environment.nowMillis();
        place(directory, parent, name);
        return directory;
    }

    /** The directory at the path below the base, made with its parents if need be. A file in the way is an error. */
    public Directory makeDirectories(Directory base, StorePath path) {
        checkNoFileOn(base, path);
        Directory directory = base;
        for (String name : path.names()) {
            directory = directory.child(name) instanceof Directory found ? found : addDirectory(directory, name);
        }
        return directory;
    }

    static void checkNoFileOn(Directory base, StorePath path) {
        Entry entry = base;
        int depth = 0;
        while (entry instanceof Directory directory && depth < path.names().size()) {
            entry = directory.child(path.names().get(depth++));
        }
        if (entry instanceof FileEntry) {
            throw new QuernException(ErrorCode.ALREADY_EXISTS, path.prefix(depth) + " is a file, not a directory.");
        }
    }

    public FileEntry addFile(Directory parent, String name, int replicas, List<StoredChunk> content) {
        FileEntry file = new FileEntry(nextId++, replicas);
        fill(file, parent, name, content);
        return file;
    }

    public void append(FileEntry file, List<StoredChunk> content) {
        fill(file, detach(file), file.name, content);
    }

    private void fill(FileEntry file, Directory parent, String name, List<StoredChunk> content) {
        int firstChanged = Math.max(1, file.chunks().size() / CHUNKS_PER_PAGE);
        extend(file, content);
        file.modifiedMillis = environment.nowMillis();
        place(file, parent, name);
        for (int page = firstChanged; page < pages(file); page++) {
            history.put(PAGES, pageKey(file, page), page(file, page).toArray(Chunk[]::new));
        }
    }

    private void extend(FileEntry file, List<StoredChunk> content) {
        file.add(content);
        content.forEach(chunk -> chunks.hold(chunk, file.replicas));
    }

    void setReplicas(FileEntry file, int replicas) {
        for (StoredChunk chunk : file.chunks()) {
            chunks.hold(chunk, replicas);
            chunks.release(chunk, file.replicas);
        }
        Directory parent = detach(file);
        file.replicas = replicas;
        place(file, parent, file.name);
    }

    public void move(Entry entry, Directory parent, String name) {
        detach(entry);
        place(entry, parent, name);
    }

    /** Deletes the entry and all below it for good. A tree vanishes at once, and is taken apart in later steps. */
    public void purge(Entry entry) {
        if (entry instanceof Directory directory && !directory.children.isEmpty()) {
            move(entry, purged, Keys.of(entry.id));
            dismantleSoon();
        } else {
            delete(entry);
        }
    }

    private void dismantleSoon() {
        if (!dismantling) {
            dismantling = true;
            environment.later(() -> Steps.repeat(environment, this::deleteOnePurged, () -> dismantling = false));
        }
    }

    private boolean deleteOnePurged() {
        Entry leaf = purged;
        while (leaf instanceof Directory directory && !directory.children.isEmpty()) {
            leaf = directory.children.firstEntry().getValue();
        }
        if (leaf != purged) {
            delete(leaf);
        }
        return leaf != purged;
    }

    private void delete(Entry leaf) {
        detach(leaf);
        history.delete(ENTRIES, Keys.of(leaf.id));
        if (leaf instanceof FileEntry file) {
            file.chunks().forEach(chunk -> chunks.release(chunk, file.replicas));
            for (int page = 1; page < pages(file); page++) {
                history.delete(PAGES, pageKey(file, page));
            }
        }
    }

    private static Directory detach(Entry entry) {
        Directory parent = requireNonNull(entry.parent);
        parent.detach(entry);
        return parent;
    }

    private void place(Entry entry, Directory parent, String name) {
        parent.attach(name, entry);
        history.put(
                ENTRIES,
                Keys.of(entry.id),
                entry instanceof FileEntry file
                        ? new Stored(parent.id, name, entry.modifiedMillis, file.replicas, page(file, 0))
                        : new Stored(parent.id, name, entry.modifiedMillis, 0, null));
    }

    private static int pages(FileEntry file) {
        return Math.ceilDiv(file.chunks().size(), CHUNKS_PER_PAGE);
    }

    private static List<Chunk> page(FileEntry file, int page) {
        int end = Math.min(file.chunks().size(), (page + 1) * CHUNKS_PER_PAGE);
        return file.chunks().subList(page * CHUNKS_PER_PAGE, end).stream()
                .map(StoredChunk::describe)
                .toList();
    }

    private static String pageKey(FileEntry file, int page) {
        return Keys.of(file.id) + Keys.of(page);
    }
}
