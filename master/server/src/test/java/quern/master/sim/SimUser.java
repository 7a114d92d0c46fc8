package quern.master.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Request;
import quern.common.store.Chunk;
import quern.common.store.FileProtocol.Copy;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.common.store.FileProtocol.Move;
import quern.common.store.FileProtocol.OpenTree;
import quern.common.store.FileProtocol.Remove;
import quern.common.store.FileProtocol.Restore;
import quern.common.store.FileProtocol.SetReplicas;
import quern.common.store.WriteProtocol.Mode;

/** Changes the files in a directory of its own, one call at a time, so it always knows exactly what they should be. */
final class SimUser {
    static final String SHARED_LOG = "/log";
    static final int LOG_REPLICAS = 3;

    private static final List<String> NAMES = List.of("a", "b", "c", "d");
    private static final Set<ErrorCode> WRITE_FAILURES = Set.of(ErrorCode.STALE, ErrorCode.IO);

    private final SimCluster cluster;
    private final Timeline timeline;
    private final Custody custody;
    private final SimProcess process;
    private final String home;
    private final List<Integer> replicaChoices;

    /** A tree is its files by name; a lone file's name is empty. */
    private final Map<String, Map<String, ModelFile>> trees = new TreeMap<>();

    private final Map<String, Deque<Map<String, ModelFile>>> trash = new TreeMap<>();
    private final List<Chunk> appendedToLog = new ArrayList<>();
    private boolean stopping;
    private boolean idle;

    SimUser(SimCluster cluster, Custody custody, String home, List<Integer> replicaChoices) {
        this.cluster = cluster;
        this.timeline = cluster.timeline();
        this.custody = custody;
        this.process = cluster.newProcess();
        this.home = home;
        this.replicaChoices = replicaChoices;
        process.call(new MakeDirectory(home), _ -> next(), SimUser::unexpected);
    }

    /** Stops after the present operation, and says whether that is over. */
    boolean stop() {
        stopping = true;
        return idle;
    }

    List<Chunk> appendedToLog() {
        return appendedToLog;
    }

    /** By path. */
    Map<String, ModelFile> files() {
        Map<String, ModelFile> files = new TreeMap<>();
        trees.forEach((path, tree) ->
                tree.forEach((name, file) -> files.put(name.isEmpty() ? path : path + "/" + name, file)));
        return files;
    }

    void releaseTrash() {
        trash.values().forEach(removed -> removed.forEach(tree -> tree.values().forEach(custody::release)));
    }

    private void next() {
        idle = stopping;
        if (!stopping) {
            process.after(timeline.random().nextInt(1500), this::act);
        }
    }

    private void act() {
        String path = home + "/" + timeline.pick(NAMES);
        String other = home + "/" + timeline.pick(NAMES);
        int choice = timeline.random().nextInt(10);
        if (!trees.containsKey(path)) {
            if (choice < 3 && !trashOf(path).isEmpty()) {
                call(new Restore(path), () -> trees.put(path, trashOf(path).pop()));
            } else {
                put(path);
            }
        } else if (choice == 0) {
            put(path);
        } else if (choice == 1 && !other.equals(path)) {
            call(new Move(path, other, true), () -> install(other, trees.remove(path)));
        } else if (choice == 2 && !other.equals(path)) {
            call(new Copy(path, other, true), () -> create(other, trees.get(path)));
        } else if (choice == 3) {
            call(new Remove(path, true, false), () -> trashOf(path).push(trees.remove(path)));
        } else if (choice == 4) {
            trees.remove(path).values().forEach(custody::release);
            call(new Remove(path, true, true), () -> {});
        } else if (choice == 5) {
            setReplicas(path);
        } else if (choice <= 7) {
            appendToLog();
        } else {
            verify();
        }
    }

    private void put(String path) {
        List<String> names = timeline.chance(0.6) ? List.of("") : List.of("x", "sub/y", "sub/z");
        new SimWriter(cluster, process, timeline.pick(replicaChoices), this::writeFailed)
                .write(names, path, Mode.REPLACE, tree -> {
                    create(path, tree);
                    next();
                });
    }

    private void appendToLog() {
        new SimWriter(cluster, process, LOG_REPLICAS, this::writeFailed)
                .write(List.of(""), SHARED_LOG, Mode.APPEND, tree -> {
                    custody.keep(tree.get(""));
                    appendedToLog.addAll(tree.get("").chunks());
                    next();
                });
    }

    private void setReplicas(String path) {
        int replicas = 2 + timeline.random().nextInt(2);
        trees.get(path).values().forEach(file -> custody.allow(file, replicas));
        call(
                new SetReplicas(path, replicas),
                () -> trees.get(path).replaceAll((_, file) -> new ModelFile(replicas, file.chunks())));
    }

    private void verify() {
        process.call(
                new OpenTree(home, ""),
                page -> {
                    Map<String, ModelFile> seen = new TreeMap<>();
                    page.files().forEach(file -> seen.put(file.path(), ModelFile.of(file)));
                    assertThat(seen).isEqualTo(files());
                    page.files().forEach(file -> file.chunks().forEach(chunk -> cluster.read(process, chunk)));
                    next();
                },
                SimUser::unexpected);
    }

    private void create(String path, Map<String, ModelFile> tree) {
        tree.values().forEach(custody::keep);
        install(path, new TreeMap<>(tree));
    }

    private void install(String path, Map<String, ModelFile> tree) {
        Map<String, ModelFile> replaced = trees.put(path, tree);
        if (replaced != null) {
            trashOf(path).push(replaced);
        }
    }

    private Deque<Map<String, ModelFile>> trashOf(String path) {
        return trash.computeIfAbsent(path, _ -> new ArrayDeque<>());
    }

    private void call(Request<Done> request, Runnable onDone) {
        process.call(
                request,
                _ -> {
                    onDone.run();
                    next();
                },
                SimUser::unexpected);
    }

    /** The write is left open, like a dead writer's. */
    private void writeFailed(QuernException failure) {
        if (!WRITE_FAILURES.contains(failure.code())) {
            unexpected(failure);
        }
        next();
    }

    private static void unexpected(QuernException failure) {
        throw new AssertionError("A call failed that should not have", failure);
    }
}
