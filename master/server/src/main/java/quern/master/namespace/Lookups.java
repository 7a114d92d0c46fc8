package quern.master.namespace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Routes;
import quern.common.store.FileProtocol.Glob;
import quern.common.store.FileProtocol.ListDirectory;
import quern.common.store.FileProtocol.Listing;
import quern.common.store.FileProtocol.LocateChunks;
import quern.common.store.FileProtocol.MeasureUsage;
import quern.common.store.FileProtocol.Open;
import quern.common.store.FileProtocol.OpenTree;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.FileProtocol.TreePage;
import quern.common.store.FileStatus;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.master.loop.Environment;
import quern.master.loop.Steps;
import quern.master.membership.Members;
import quern.master.namespace.Walk.Visit;
import quern.master.replica.ChunkMap;
import quern.master.replica.Replica;
import quern.master.replica.Replica.State;
import quern.master.replica.StoredChunk;

/** Answers readers: what is in the namespace, and where its chunks are. */
public final class Lookups {
    private static final int MAX_GLOB_MATCHES = 100_000;

    private final Environment environment;
    private final Forest forest;
    private final Namespace namespace;
    private final ChunkMap chunks;
    private final Members members;

    public Lookups(Environment environment, Forest forest, Namespace namespace, ChunkMap chunks, Members members) {
        this.environment = environment;
        this.forest = forest;
        this.namespace = namespace;
        this.chunks = chunks;
        this.members = members;
    }

    public void route(Routes routes) {
        routes.answer(Stat.class, request -> stat(StorePath.parse(request.path())))
                .answer(
                        MeasureUsage.class,
                        request ->
                                namespace.get(StorePath.parse(request.path())).usage())
                .answer(ListDirectory.class, this::list)
                .on(Glob.class, this::glob)
                .on(Open.class, this::open)
                .on(OpenTree.class, this::openTree)
                .on(LocateChunks.class, this::locateChunks);
    }

    private FileStatus stat(StorePath path) {
        return namespace.get(path).status(path.toString());
    }

    private Listing list(ListDirectory request) {
        StorePath path = StorePath.parse(request.path());
        if (!(namespace.get(path) instanceof Directory directory)) {
            throw new QuernException(ErrorCode.INVALID, path + " is a file, not a directory.");
        }
        String prefix = path.toString();
        List<FileStatus> page = new ArrayList<>();
        Iterator<Entry> rest =
                directory.children.tailMap(request.after(), false).values().iterator();
        int limit = Math.clamp(request.limit(), 1, ListDirectory.MAX_LIMIT);
        while (rest.hasNext() && page.size() < limit) {
            Entry entry = rest.next();
            page.add(entry.status(StorePath.join(prefix, entry.name)));
        }
        return new Listing(page, rest.hasNext());
    }

    private void glob(Glob request, Call<List<FileStatus>> call) {
        GlobSearch search = new GlobSearch(forest.visible(), request.pattern());
        Steps.repeat(environment, () -> search.matches().size() <= MAX_GLOB_MATCHES && search.advance(), () -> {
            if (search.matches().size() > MAX_GLOB_MATCHES) {
                call.fail(StorePath.invalid(
                        request.pattern(),
                        "matches more than " + MAX_GLOB_MATCHES + " paths. Name their directory instead"));
            } else {
                call.reply(search.matches().entrySet().stream()
                        .map(match -> match.getValue().status(match.getKey()))
                        .toList());
            }
        });
    }

    private void open(Open request, Call<LocatedFile> call) {
        StorePath path = StorePath.parse(request.path());
        if (!(namespace.get(path) instanceof FileEntry file)) {
            throw new QuernException(ErrorCode.INVALID, path + " is a directory, not a file.");
        }
        if (shouldWaitFor(file.chunks().stream())) {
            members.defer(call, () -> open(request, call));
        } else {
            call.reply(locate(path.toString(), file, Replica::isReadable));
        }
    }

    private void openTree(OpenTree request, Call<TreePage> call) {
        if (members.isWarmingUp()) {
            members.defer(call, () -> openTree(request, call));
            return;
        }
        StorePath root = StorePath.parse(request.path());
        Walk walk = new Walk(namespace.get(root), root.toString());
        if (!request.cursor().isEmpty()) {
            StorePath last = StorePath.parseUnlimited(request.cursor());
            if (!root.contains(last)) {
                throw StorePath.invalid(request.cursor(), "is not a cursor into " + root);
            }
            walk.skipPast(last.below(root.names().size()));
        }
        List<LocatedFile> files = new ArrayList<>();
        int weight = 0;
        for (Visit visit = walk.next(); visit != null; visit = walk.next()) {
            if (visit.entry() instanceof FileEntry file) {
                files.add(locate(visit.path(), file, replica -> replica.isSound() || replica.state() == State.CORRUPT));
                weight += file.chunks().size();
            }
            if (++weight >= ListDirectory.MAX_LIMIT) {
                call.reply(new TreePage(files, visit.path()));
                return;
            }
        }
        call.reply(new TreePage(files, null));
    }

    private void locateChunks(LocateChunks request, Call<List<List<NodeRef>>> call) {
        if (shouldWaitFor(request.chunks().stream().map(chunks::find).filter(Objects::nonNull))) {
            members.defer(call, () -> locateChunks(request, call));
            return;
        }
        call.reply(request.chunks().stream()
                .map(chunks::find)
                .map(chunk -> chunk == null ? List.<NodeRef>of() : nodes(chunk, Replica::isReadable))
                .toList());
    }

    private boolean shouldWaitFor(Stream<StoredChunk> wanted) {
        return members.isWarmingUp() && wanted.anyMatch(chunk -> chunk.count(Replica::isReadable) == 0);
    }

    private static LocatedFile locate(String path, FileEntry file, Predicate<Replica> listed) {
        List<LocatedChunk> located = new ArrayList<>();
        long offset = 0;
        for (StoredChunk chunk : file.chunks()) {
            located.add(new LocatedChunk(chunk.describe(), offset, nodes(chunk, listed)));
            offset += chunk.length();
        }
        return new LocatedFile(path, file.size(), file.replicas, located);
    }

    /** With none to list, a reader may still try the doubtful replicas: it verifies what it reads. */
    private static List<NodeRef> nodes(StoredChunk chunk, Predicate<Replica> listed) {
        boolean any = chunk.count(listed) > 0;
        return chunk.replicas().stream()
                .filter(replica -> !any || listed.test(replica))
                .sorted(Comparator.comparing(replica -> !replica.isReadable()))
                .map(replica -> replica.member().ref())
                .toList();
    }
}
