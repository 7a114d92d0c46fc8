package quern.master.namespace;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Routes;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.FileProtocol.Copy;
import quern.common.store.FileProtocol.EmptyTrash;
import quern.common.store.FileProtocol.ListTrash;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.common.store.FileProtocol.Move;
import quern.common.store.FileProtocol.Remove;
import quern.common.store.FileProtocol.Restore;
import quern.common.store.FileProtocol.SetReplicas;
import quern.common.store.FileProtocol.Usage;
import quern.master.loop.Environment;
import quern.master.namespace.Walk.Visit;

/** The changes that users make to their tree. Each is checked first, and then made whole or not at all. */
public final class Namespace {
    private final Forest forest;
    private final Trash trash;
    private final Turns turns;
    private final int defaultReplicas;

    public Namespace(Environment environment, Settings settings, Forest forest) {
        this.forest = forest;
        trash = new Trash(environment, forest, settings.get(StoreSettings.TRASH_TIME));
        turns = new Turns(environment);
        defaultReplicas = settings.get(StoreSettings.REPLICAS);
    }

    /** Call it after the forest is loaded. */
    public void load() {
        trash.load();
    }

    public void route(Routes routes) {
        routes.on(
                        MakeDirectory.class,
                        change(request -> forest.makeDirectories(forest.visible(), StorePath.parse(request.path()))))
                .on(Move.class, change(this::move))
                .on(Remove.class, change(this::remove))
                .on(Restore.class, change(request -> restore(StorePath.parse(request.path()))))
                .on(Copy.class, (request, call) -> turns.take(call, () -> copy(request, call)))
                .on(SetReplicas.class, (request, call) -> turns.take(call, () -> setReplicas(request, call)))
                .on(EmptyTrash.class, (_, call) -> turns.take(call, () -> emptyTrash(call)))
                .answer(ListTrash.class, _ -> trash.latest(ListTrash.LIMIT));
    }

    public void tick() {
        if (!turns.isBusy() && trash.hasExpired()) {
            turns.keepFor(() -> trash.hasExpired() && trash.purgeOldest(), () -> {});
        }
    }

    /** A handler that makes its change in its turn. */
    public <Q> Routes.Handler<Q, Done> change(Consumer<Q> action) {
        return changeAndAnswer(request -> {
            action.accept(request);
            return Done.DONE;
        });
    }

    public <Q, R> Routes.Handler<Q, R> changeAndAnswer(Function<Q, R> action) {
        return (request, call) -> turns.take(call, () -> call.reply(action.apply(request)));
    }

    public Entry get(StorePath path) {
        Entry entry = forest.visible().find(path);
        if (entry == null) {
            throw new QuernException(ErrorCode.NOT_FOUND, path + " does not exist.");
        }
        return entry;
    }

    public Usage trashUsage() {
        return trash.usage();
    }

    /** The number of replicas that a request means, where 0 is the default. */
    public int replicas(int asked) {
        if (asked < 0 || asked > StoreSettings.MAX_REPLICAS) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "A file may have from 1 to " + StoreSettings.MAX_REPLICAS + " replicas, not " + asked + ".");
        }
        return asked == 0 ? defaultReplicas : asked;
    }

    /** Throws unless {@link #install} would succeed. */
    public void checkInstallable(StorePath path, boolean force) {
        if (path.isRoot()) {
            throw new QuernException(ErrorCode.ALREADY_EXISTS, "/ cannot be replaced. Name a path under it.");
        }
        Forest.checkNoFileOn(forest.visible(), path.parent());
        if (!force && forest.visible().find(path) != null) {
            throw new QuernException(ErrorCode.ALREADY_EXISTS, path + " already exists. Use --force to replace it.");
        }
    }

    /** Renames the entry to the path, making its parents. With force, what is there goes to the trash. */
    public void install(Entry entry, StorePath path, boolean force) {
        checkInstallable(path, force);
        Directory parent = forest.makeDirectories(forest.visible(), path.parent());
        Entry replaced = parent.child(path.name());
        if (replaced != null) {
            trash.add(replaced, path);
        }
        forest.move(entry, parent, path.name());
    }

    private void move(Move request) {
        StorePath from = StorePath.parse(request.from());
        StorePath to = StorePath.parse(request.to());
        install(checkedSource(from, to, request.force()), to, request.force());
    }

    private Entry checkedSource(StorePath from, StorePath to, boolean force) {
        Entry source = get(from);
        if (from.equals(to)) {
            throw new QuernException(ErrorCode.INVALID, from + " is both the source and the destination.");
        }
        checkInstallable(to, force);
        if (from.contains(to) || to.contains(from)) {
            throw new QuernException(ErrorCode.INVALID, from + " cannot go to " + to + ": one lies inside the other.");
        }
        get(to.parent());
        return source;
    }

    private void copy(Copy request, Call<Done> call) {
        StorePath from = StorePath.parse(request.from());
        StorePath to = StorePath.parse(request.to());
        Walk walk = new Walk(checkedSource(from, to, request.force()), from.toString());
        List<Entry> copiesByDepth = new ArrayList<>();
        turns.keepFor(() -> walk.advance(visit -> copyEntry(visit, copiesByDepth)), () -> {
            try {
                install(copiesByDepth.getFirst(), to, request.force());
                call.reply(Done.DONE);
            } catch (QuernException takenByAJob) {
                forest.purge(copiesByDepth.getFirst());
                call.fail(takenByAJob);
            }
        });
    }

    private void copyEntry(Visit visit, List<Entry> copiesByDepth) {
        copiesByDepth.subList(visit.depth(), copiesByDepth.size()).clear();
        Directory parent = visit.depth() == 0 ? forest.copies() : (Directory) copiesByDepth.getLast();
        String name = visit.entry().name;
        copiesByDepth.add(
                visit.entry() instanceof FileEntry file
                        ? forest.addFile(parent, name, file.replicas, file.chunks())
                        : forest.addDirectory(parent, name));
    }

    private void remove(Remove request) {
        StorePath path = StorePath.parse(request.path());
        Entry entry = get(path);
        if (path.isRoot()) {
            throw new QuernException(ErrorCode.INVALID, "/ cannot be removed. '/*' names what is in it.");
        }
        if (!request.recursive() && entry instanceof Directory directory && !directory.children.isEmpty()) {
            throw new QuernException(
                    ErrorCode.INVALID, path + " is a directory. Use -r to remove it with all that it holds.");
        }
        if (request.purge()) {
            forest.purge(entry);
        } else {
            trash.add(entry, path);
        }
    }

    private void restore(StorePath path) {
        Entry removed = trash.find(path);
        if (removed == null) {
            throw new QuernException(ErrorCode.NOT_FOUND, path + " is not in the trash. 'quern trash' lists what is.");
        }
        if (forest.visible().find(path) != null) {
            throw new QuernException(ErrorCode.ALREADY_EXISTS, path + " already exists. Move it away, then restore.");
        }
        trash.restore(removed, forest.makeDirectories(forest.visible(), path.parent()), path.name());
    }

    private void setReplicas(SetReplicas request, Call<Done> call) {
        int replicas = replicas(request.replicas());
        Walk walk = new Walk(get(StorePath.parse(request.path())), request.path());
        turns.keepFor(
                () -> walk.advance(visit -> {
                    if (visit.entry() instanceof FileEntry file && file.replicas != replicas) {
                        forest.setReplicas(file, replicas);
                    }
                }),
                () -> call.reply(Done.DONE));
    }

    private void emptyTrash(Call<Usage> call) {
        Usage purged = trash.usage();
        turns.keepFor(trash::purgeOldest, () -> call.reply(purged));
    }
}
