package quern.shell.deploy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import quern.common.cluster.Build;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.shell.console.Console;

/** The bundle that is deployed: the one that this command runs from, so the two always agree on flags and files. */
record Release(Path directory, String version) {
    /** People work in the bundle's folder, and what they leave there is not for the hosts. */
    private static final List<String> PARTS =
            List.of("VERSION", "bin", "lib", "runtime", "api", "completion", "examples", "docs", "README.md");

    static Release ofThisCommand(Console console) throws IOException {
        Path own = Build.directory();
        Path bundle = Files.isSymbolicLink(own.resolve("runtime")) ? bundleOfCheckout(own, console) : own;
        return new Release(bundle, Files.readString(bundle.resolve("VERSION")).strip());
    }

    /** As {@code uname -sm} prints it. */
    static String platform() {
        return "Linux " + System.getProperty("os.arch").replace("amd64", "x86_64");
    }

    /** A tar archive. It keeps the files' times, by which Java trusts the start-up cache. */
    InputStream archive() throws IOException {
        Stream<String> parts = PARTS.stream().filter(part -> Files.exists(directory.resolve(part)));
        return new ProcessBuilder(Stream.concat(Stream.of("tar", "--create", "--file", "-"), parts)
                        .toList())
                .directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .getInputStream();
    }

    /** A checkout's build borrows the machine's Java. Its bundle is made once, and goes when the build does. */
    private static Path bundleOfCheckout(Path build, Console console) throws IOException {
        Path kept = build.resolve("bundle");
        if (bundleIn(kept).isEmpty()) {
            Path script = build.resolve("../../scripts/bundle").normalize();
            if (!Files.exists(script)) {
                throw new QuernException(
                        ErrorCode.INVALID,
                        build + " has no Java of its own. Make a bundle with scripts/bundle, and deploy with that.");
            }
            console.message("Making the bundle, once for this build...");
            List<String> command = List.of(script.toString(), "--no-archive", kept.toString());
            Output made = Output.of(command, "", InputStream.nullInputStream());
            if (made.status() != 0) {
                throw new QuernException(ErrorCode.IO, "The bundle could not be made:\n" + made.err());
            }
        }
        return bundleIn(kept).orElseThrow();
    }

    private static Optional<Path> bundleIn(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return Optional.empty();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> Files.exists(entry.resolve("VERSION")))
                    .findFirst();
        }
    }
}
