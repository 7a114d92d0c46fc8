package quern.master.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Routes;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.WriteProtocol;
import quern.common.store.WriteProtocol.AbortWrite;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.common.store.WriteProtocol.Allocation;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Placement;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.PublishEach;
import quern.common.store.WriteProtocol.Refusal;
import quern.common.store.WriteProtocol.RenewWrite;
import quern.common.store.WriteProtocol.StageFiles;
import quern.common.store.WriteProtocol.Target;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenChunk;
import quern.common.store.WriteProtocol.WrittenFile;
import quern.master.history.History;
import quern.master.journal.Tables;
import quern.master.loop.Environment;
import quern.master.membership.Member;
import quern.master.membership.Members;
import quern.master.membership.PlacementPolicy;
import quern.master.membership.Uptime;
import quern.master.namespace.Directory;
import quern.master.namespace.Entry;
import quern.master.namespace.FileEntry;
import quern.master.namespace.Forest;
import quern.master.namespace.Namespace;
import quern.master.namespace.StorePath;
import quern.master.replica.ChunkMap;
import quern.master.replica.StoredChunk;
import quern.master.write.Leases.Write;

/** Serves writers: places their chunks, builds their private trees, and publishes those. */
public final class Writes {
    private final Forest forest;
    private final Namespace namespace;
    private final ChunkMap chunks;
    private final Members members;
    private final PlacementPolicy placement;
    private final Leases leases;
    private final int chunkBytes;
    private final long leaseMillis;

    public Writes(
            Environment environment,
            Settings settings,
            History history,
            Uptime uptime,
            Members members,
            PlacementPolicy placement,
            ChunkMap chunks,
            Forest forest,
            Namespace namespace) {
        this.forest = forest;
        this.namespace = namespace;
        this.chunks = chunks;
        this.members = members;
        this.placement = placement;
        chunkBytes = Math.toIntExact(settings.get(StoreSettings.CHUNK_SIZE));
        leaseMillis = settings.get(StoreSettings.WRITE_LEASE).toMillis();
        leases = new Leases(environment, history, uptime, forest, chunks, leaseMillis);
    }

    /** Call it after the forest is loaded. */
    public void load(Tables tables) {
        leases.load(tables);
    }

    public void route(Routes routes) {
        routes.on(AllocateChunks.class, this::allocate)
                .on(
                        Publish.class,
                        namespace.change(request -> finish(
                                request.written(), tree -> publish(tree, new Target(request.path(), request.mode())))))
                .on(PublishEach.class, namespace.changeAndAnswer(this::publishEach))
                .answer(StageFiles.class, request -> {
                    within(request.written(), _ -> {});
                    return Done.DONE;
                })
                .answer(RenewWrite.class, request -> {
                    leases.renew(request.write());
                    return Done.DONE;
                })
                .answer(AbortWrite.class, request -> {
                    abort(request.write());
                    return Done.DONE;
                });
    }

    public void tick() {
        leases.tick();
    }

    public void abort(long write) {
        leases.abandon(write);
    }

    /** Adds the last files, lets the taker move out what it wants of the tree, and ends the write. */
    public void finish(Written written, Consumer<Optional<Entry>> taker) {
        within(written, write -> {
            taker.accept(Optional.ofNullable(forest.writes().child(write.name())));
            leases.close(write);
        });
    }

    private void within(Written written, Consumer<Write> afterStaging) {
        Write write = leases.open(written.write());
        try {
            written.files().forEach(file -> stage(write, file));
            afterStaging.accept(write);
        } catch (QuernException e) {
            leases.abandon(write.id);
            throw e;
        }
    }

    private void allocate(AllocateChunks request, Call<Allocation> call) {
        if (request.count() < 0 || request.count() > AllocateChunks.MAX_COUNT) {
            throw new QuernException(
                    ErrorCode.INVALID, "Ask for at most " + AllocateChunks.MAX_COUNT + " chunks at once.");
        }
        int replicas = namespace.replicas(request.replicas());
        Member first = request.firstNode() == null ? null : members.find(request.firstNode());
        List<Member> candidates = members.takingChunks().stream()
                .filter(member -> !request.excluded().contains(member.id()))
                .toList();
        if (members.isWarmingUp() && (candidates.size() < replicas || (first != null && !first.hasReported()))) {
            members.defer(call, () -> allocate(request, call));
            return;
        }
        int minimum = replicas > 1
                        && members.all().stream()
                                        .filter(Member::isServing)
                                        .limit(2)
                                        .count()
                                > 1
                ? 2
                : 1;
        if (candidates.size() < minimum && request.count() > 0) {
            throw Shortage.explain(members.all(), request.excluded(), minimum, namespace.trashUsage());
        }
        Write write = leases.open(request.write());
        List<Member> preferred = members.preferQuick(candidates, replicas);
        List<Placement> placements = new ArrayList<>();
        List<Member> pipeline = List.of();
        for (int i = 0; i < request.count(); i++) {
            if (i == 0 || !request.together()) {
                pipeline = placement.pipeline(replicas, first, preferred);
            }
            placements.add(new Placement(
                    leases.allocate(write, pipeline),
                    pipeline.stream().map(Member::ref).toList()));
        }
        call.reply(new Allocation(placements, minimum, chunkBytes, leaseMillis));
    }

    private void stage(Write write, WrittenFile file) {
        StorePath below = StorePath.parse("/" + file.name());
        StorePath path = new StorePath(
                Stream.concat(Stream.of(write.name()), below.names().stream()).toList());
        if (file.directory()) {
            forest.makeDirectories(forest.writes(), path);
            return;
        }
        int replicas = namespace.replicas(file.replicas());
        WriteProtocol.checkChunkCount("A file", file.chunks().size());
        file.chunks().forEach(written -> written.chunk().checkLength());
        leases.checkAllocated(
                write,
                file.chunks().stream().map(written -> written.chunk().id()).toList());
        Directory parent = forest.makeDirectories(forest.writes(), path.parent());
        if (parent.child(path.name()) != null) {
            throw new QuernException(
                    ErrorCode.ALREADY_EXISTS, "Two files of this write are named '" + file.name() + "'.");
        }
        forest.addFile(
                parent,
                path.name(),
                replicas,
                file.chunks().stream().map(written -> seal(write, written)).toList());
    }

    private StoredChunk seal(Write write, WrittenChunk written) {
        StoredChunk chunk = leases.take(write, written.chunk().id());
        chunks.seal(
                chunk,
                written.chunk(),
                written.nodes().stream()
                        .map(members::find)
                        .filter(Objects::nonNull)
                        .toList());
        return chunk;
    }

    private Map<Integer, Refusal> publishEach(PublishEach request) {
        Map<Integer, Refusal> refusals = new HashMap<>();
        finish(request.written(), tree -> {
            if (!(tree.orElse(null) instanceof Directory files)) {
                throw leases.ended();
            }
            for (int index = 0; index < request.targets().size(); index++) {
                try {
                    publish(
                            Optional.ofNullable(files.child(Integer.toString(index))),
                            request.targets().get(index));
                } catch (QuernException e) {
                    refusals.put(index, new Refusal(e.code(), e.getMessage()));
                }
            }
        });
        return refusals;
    }

    private void publish(Optional<Entry> staged, Target target) {
        Entry tree = staged.orElseThrow(leases::ended);
        StorePath path = StorePath.parse(target.path());
        Entry existing = forest.visible().find(path);
        if (target.mode() != Mode.APPEND || (existing == null && tree instanceof FileEntry)) {
            namespace.install(tree, path, target.mode() == Mode.REPLACE);
        } else if (existing instanceof FileEntry file && tree instanceof FileEntry addition) {
            WriteProtocol.checkChunkCount(
                    path.toString(), file.chunks().size() + addition.chunks().size());
            forest.append(file, addition.chunks());
        } else {
            throw new QuernException(
                    ErrorCode.INVALID, "Cannot append to " + path + ": only a file can be added to a file.");
        }
    }
}
