package quern.harness;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import quern.common.io.FileTrees;

/** An unpacked bundle, which tests leave unchanged. */
public record Bundle(Path directory) {
    private static final String SUFFIX = ".tar.gz";

    private static @Nullable Bundle built;

    /** The bundle of what Maven has compiled. The first of a build's test processes to ask makes it for all. */
    public static synchronized Bundle get() {
        if (built == null) {
            Path target = Installation.root().resolve("integration-tests/target");
            Path out = target.resolve("bundle");
            Path made = out.resolve("made-"
                    + System.getProperty("quern.build", UUID.randomUUID().toString()));
            try (FileChannel turn = FileChannel.open(target.resolve("bundle.lock"), CREATE, WRITE);
                    var _ = turn.lock()) {
                if (!Files.exists(made)) {
                    Files.createSymbolicLink(made, make(out));
                }
                built = new Bundle(Files.readSymbolicLink(made));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return built;
    }

    private static Path make(Path out) throws IOException {
        FileTrees.delete(out);
        List<?> command = List.of(Installation.root().resolve("scripts/bundle"), "--no-build", out);
        String archive = Running.start(command).finish().ok().out().strip();
        Running.start(List.of("tar", "-xf", archive, "-C", out)).finish().ok();
        return Path.of(archive.substring(0, archive.length() - SUFFIX.length()));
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
