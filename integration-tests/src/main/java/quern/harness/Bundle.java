package quern.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.io.FileTrees;

/** An unpacked bundle, which tests leave unchanged. */
public record Bundle(Path directory) {
    private static final String SUFFIX = ".tar.gz";

    private static @Nullable Bundle built;

    /** The bundle of what Maven has compiled, made at the first call. */
    public static synchronized Bundle get() {
        if (built == null) {
            Path out = Installation.root().resolve("integration-tests/target/bundle");
            try {
                FileTrees.delete(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            List<?> command = List.of(Installation.root().resolve("scripts/bundle"), "--no-build", out);
            String archive = Running.start(command).finish().ok().out().strip();
            Running.start(List.of("tar", "-xf", archive, "-C", out)).finish().ok();
            built = new Bundle(Path.of(archive.substring(0, archive.length() - SUFFIX.length())));
        }
        return built;
    }

    /** What {@link #get} was unpacked from. */
    public static Path archive() {
        return Path.of(get().directory + SUFFIX);
    }

    public Path launcher() {
        return directory.resolve("bin/quern");
    }

    /** Such as 0.1.0+3fa9c1d2e4b5. */
    public String version() {
        try {
            return Files.readString(directory.resolve("VERSION")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same files, linked into another folder, under another release number. */
    public Bundle withVersion(String number) {
        try {
            Path copy = Files.createTempDirectory(directory.resolveSibling(""), "copy")
                    .resolve("quern-" + number);
            Running.start(List.of("cp", "--archive", "--link", directory, copy))
                    .finish()
                    .ok();
            Files.delete(copy.resolve("VERSION"));
            Files.writeString(copy.resolve("VERSION"), version().replaceFirst("[^+]*", number) + "\n");
            return new Bundle(copy);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
