package quern.master.store;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.master.namespace.Directory;
import quern.master.namespace.FileEntry;
import quern.master.namespace.GlobSearch;
import quern.master.namespace.StorePath;
import quern.master.namespace.Walk;
import quern.master.namespace.Walk.Visit;
import quern.master.replica.StoredChunk;
import quern.master.scheduler.JobStore.InputFile;

/** Resolves the paths that a job reads to files, each listed once. */
final class JobInputs {
    private static final int MAX_FILES = 1_000_000;

    private final Directory root;
    private final StorePath output;
    private final List<InputFile> files = new ArrayList<>();
    private final Map<FileEntry, Integer> indexes = new LinkedHashMap<>();

    JobInputs(Directory root, StorePath output) {
        this.root = root;
        this.output = output;
    }

    List<InputFile> files() {
        return files;
    }

    Set<FileEntry> entries() {
        return indexes.keySet();
    }

    /** The indexes of the files that a path or pattern stands for. */
    List<Integer> resolve(String pattern) {
        GlobSearch search = new GlobSearch(root, pattern);
        while (search.advance()) {
            checkCount(search.matches().size());
        }
        if (search.matches().isEmpty()) {
            throw new QuernException(ErrorCode.NOT_FOUND, "The input " + pattern + " does not exist.");
        }
        Set<Integer> found = new LinkedHashSet<>();
        search.matches().forEach((path, entry) -> {
            if (search.isLiteral() || isData(entry.name())) {
                addTree(new Walk(entry, path, JobInputs::isData), found);
            }
        });
        return List.copyOf(found);
    }

    private void addTree(Walk walk, Set<Integer> found) {
        String outputPath = output.toString();
        String underOutput = outputPath + "/";
        for (Visit visit = walk.next(); visit != null; visit = walk.next()) {
            String path = visit.path();
            boolean isInput = visit.depth() == 0 || visit.entry() instanceof FileEntry;
            if (isInput && (path.equals(outputPath) || path.startsWith(underOutput))) {
                throw new QuernException(
                        ErrorCode.INVALID,
                        "The output " + output + " holds the input " + path + ". Choose another output.");
            }
            if (visit.entry() instanceof FileEntry file) {
                found.add(indexes.computeIfAbsent(file, _ -> {
                    files.add(describe(path, file));
                    return files.size() - 1;
                }));
                checkCount(files.size());
            }
        }
    }

    static InputFile describe(String path, FileEntry file) {
        return new InputFile(
                path,
                file.size(),
                file.replicas(),
                file.chunks().stream().map(StoredChunk::describe).toList());
    }

    private static boolean isData(String name) {
        return !name.startsWith("_") && !name.startsWith(".");
    }

    private static void checkCount(int count) {
        if (count > MAX_FILES) {
            throw new QuernException(ErrorCode.INVALID, "A job may read at most " + MAX_FILES + " files.");
        }
    }
}
