package quern.common.cluster;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** The installation of Quern that this process runs from, as its launcher describes it. */
public final class Build {
    private Build() {}

    /** The release's number and a digest of its contents, such as 0.1.0+3fa9c1d2e4b5. */
    public static String version() {
        return System.getProperty("quern.version", "unpackaged");
    }

    public static Path launcher() {
        return Path.of(requireNonNull(System.getProperty("quern.launcher"), "bin/quern names itself"));
    }

    /** The folder that holds bin, lib and runtime. */
    public static Path directory() {
        return launcher().resolveSibling("..").normalize();
    }
}
