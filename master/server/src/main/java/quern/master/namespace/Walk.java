package quern.master.namespace;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Visits a tree in name order, parents first. It goes by names, so it can pause while the tree changes. */
public final class Walk {
    /** The depth of the tree's root is 0. */
    public record Visit(Entry entry, String path, int depth) {}

    private static final class Level {
        final Directory directory;
        final String path;
        String lastName = "";

        Level(Directory directory, String path) {
            this.directory = directory;
            this.path = path;
        }
    }

    private final Deque<Level> levels = new ArrayDeque<>();
    private final Predicate<String> admitted;
    private @Nullable Visit root;

    public Walk(Entry root, String path) {
        this(root, path, _ -> true);
    }

    /** Below the root, skips each entry whose name is not admitted, with all that is under it. */
    public Walk(Entry root, String path, Predicate<String> admitted) {
        this.root = new Visit(root, path, 0);
        this.admitted = admitted;
        enter(root, path);
    }

    /** Goes on after the entry at this path below the root, which need not exist any more. */
    void skipPast(StorePath last) {
        root = null;
        for (String name : last.names()) {
            Level level = levels.peek();
            if (level == null) {
                return;
            }
            level.lastName = name;
            if (!(level.directory.child(name) instanceof Directory directory)) {
                return;
            }
            enter(directory, StorePath.join(level.path, name));
        }
    }

    /** The next entry, or null at the end. */
    public @Nullable Visit next() {
        Visit visit = root;
        root = null;
        while (visit == null && !levels.isEmpty()) {
            Level level = levels.getFirst();
            Map.Entry<String, Entry> child = level.directory.children.higherEntry(level.lastName);
            if (child == null) {
                levels.pop();
                continue;
            }
            level.lastName = child.getKey();
            if (admitted.test(child.getKey())) {
                visit = new Visit(child.getValue(), StorePath.join(level.path, child.getKey()), levels.size());
                enter(visit.entry(), visit.path());
            }
        }
        return visit;
    }

    /** Hands the next entry to the visitor, and says whether there was one. */
    public boolean advance(Consumer<Visit> visitor) {
        Visit visit = next();
        if (visit != null) {
            visitor.accept(visit);
        }
        return visit != null;
    }

    private void enter(Entry entry, String path) {
        if (entry instanceof Directory directory) {
            levels.push(new Level(directory, path));
        }
    }
}
