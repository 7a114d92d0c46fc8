package quern.common.store.client;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.FileProtocol;
import quern.common.store.FileProtocol.Listing;
import quern.common.store.FileStatus;

/** Finds what is in the store, for commands that take paths and globs. */
public final class StoreTree {
    private final MasterClient master;

    public StoreTree(MasterClient master) {
        this.master = master;
    }

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public static String child(String directory, String name) {
        return directory.endsWith("/") ? directory + name : directory + "/" + name;
    }

    /** What the pattern matches; perhaps nothing. */
    public List<FileStatus> glob(String pattern) {
        return master.call(new FileProtocol.Glob(pattern));
    }

    /** What the patterns match, in their order. Each must match something. */
    public List<FileStatus> expand(List<String> patterns) {
        List<FileStatus> all = new ArrayList<>();
        for (String pattern : patterns) {
            List<FileStatus> matches = glob(pattern);
            if (matches.isEmpty()) {
                boolean wild = pattern.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
                throw new QuernException(
                        ErrorCode.NOT_FOUND, wild ? "Nothing matches " + pattern + "." : pattern + " does not exist.");
            }
            all.addAll(matches);
        }
        return all;
    }

    public Optional<FileStatus> find(String path) {
        try {
            return Optional.of(master.call(new FileProtocol.Stat(path)));
        } catch (QuernException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** A directory's entries, in name order. */
    public List<FileStatus> list(String directory) {
        List<FileStatus> entries = new ArrayList<>();
        Listing page;
        do {
            String after = entries.isEmpty() ? "" : name(entries.getLast().path());
            page = master.call(new FileProtocol.ListDirectory(directory, after));
            entries.addAll(page.entries());
        } while (page.more());
        return entries;
    }

    /** The root and all under it whose names pass the test, each directory before its entries. */
    public List<FileStatus> walk(FileStatus root, Predicate<String> wanted) {
        List<FileStatus> found = new ArrayList<>();
        Deque<FileStatus> ahead = new ArrayDeque<>(List.of(root));
        while (!ahead.isEmpty()) {
            FileStatus next = ahead.pop();
            found.add(next);
            if (next.directory()) {
                list(next.path()).reversed().stream()
                        .filter(entry -> wanted.test(name(entry.path())))
                        .forEach(ahead::push);
            }
        }
        return found;
    }

    /** The files that the patterns match, and in place of a directory those in it that a job would read. */
    public List<FileStatus> visibleFiles(List<String> patterns) {
        return expand(patterns).stream()
                .flatMap(match -> walk(match, name -> !name.startsWith("_") && !name.startsWith(".")).stream())
                .filter(entry -> !entry.directory())
                .toList();
    }
}
