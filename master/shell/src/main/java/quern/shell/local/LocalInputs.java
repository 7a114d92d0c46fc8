package quern.shell.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Finds the local files that a job's input path stands for. */
final class LocalInputs {
    private LocalInputs() {}

    /** What exists under that very name, or else what it matches as a glob; never nothing. */
    static List<Path> match(String pattern) throws IOException {
        Path literal = Path.of(pattern).toAbsolutePath();
        if (Files.exists(literal)) {
            return List.of(literal);
        }
        List<Path> matches = List.of(requireNonNull(literal.getRoot()));
        for (Path name : literal) {
            List<Path> deeper = new ArrayList<>();
            for (Path directory : matches) {
                deeper.addAll(matchName(directory, name.toString()));
            }
            matches = deeper;
        }
        if (matches.isEmpty()) {
            String cause = isGlob(pattern) ? " matches no local file." : " does not exist on this machine.";
            throw new QuernException(ErrorCode.NOT_FOUND, pattern + cause);
        }
        return matches;
    }

    private static List<Path> matchName(Path directory, String name) throws IOException {
        if (Files.exists(directory.resolve(name))) {
            return List.of(directory.resolve(name));
        }
        if (!isGlob(name) || !Files.isDirectory(directory)) {
            return List.of();
        }
        try {
            PathMatcher glob = FileSystems.getDefault().getPathMatcher("glob:" + name);
            return children(directory, child -> (isHidden(name) || !isHidden(child.toString())) && glob.matches(child));
        } catch (PatternSyntaxException e) {
            throw new QuernException(
                    ErrorCode.USAGE, "'" + name + "' is not a valid glob: " + e.getDescription() + ".", e);
        }
    }

    /** The file itself, or the visible files below a directory, in name order. Links are followed. */
    static List<Path> files(Path path) throws IOException {
        List<Path> files = new ArrayList<>();
        collect(path, new HashSet<>(), files);
        return files;
    }

    private static void collect(Path path, Set<Path> ancestors, List<Path> files) throws IOException {
        BasicFileAttributes kind = Files.readAttributes(path, BasicFileAttributes.class);
        if (kind.isRegularFile()) {
            files.add(path);
        } else if (!kind.isDirectory()) {
            throw notAFile(path);
        } else if (!ancestors.add(path.toRealPath())) {
            throw new QuernException(ErrorCode.INVALID, path + " is a link to a directory that holds it.");
        } else {
            for (Path child : children(path, name -> !isHidden(name.toString()))) {
                collect(child, ancestors, files);
            }
            ancestors.remove(path.toRealPath());
        }
    }

    private static QuernException notAFile(Path path) {
        return new QuernException(
                ErrorCode.INVALID,
                path + " is a pipe or a device, which cannot be read twice. Save it to a file first.");
    }

    private static List<Path> children(Path directory, Predicate<Path> named) throws IOException {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> entries =
                Files.newDirectoryStream(directory, child -> named.test(child.getFileName()))) {
            entries.forEach(children::add);
        }
        children.sort(Comparator.naturalOrder());
        return children;
    }

    private static boolean isGlob(String name) {
        return name.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
    }

    private static boolean isHidden(String name) {
        return name.startsWith("_") || name.startsWith(".");
    }
}
