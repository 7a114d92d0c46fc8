package quern.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import quern.common.io.FileTrees;

/** The quern command that tests and benchmarks run. */
public final class Installation {
    private static final String LAUNCHER = "quern.launcher";

    private Installation() {}

    /** The checkout's top directory. */
    public static Path root() {
        return Path.of(requireNonNull(System.getProperty("quern.root"), "quern.root names the checkout"));
    }

    /**
     * The bin/quern that the property quern.launcher names, or else the bundle's, so that tests meet what users get.
     * With QUERN_NO_AOT, which spares a short run the making of the cache, it is a checkout's quicker layout.
     */
    public static synchronized Path launcher() {
        if (System.getProperty(LAUNCHER) == null) {
            Path install = System.getenv("QUERN_NO_AOT") == null ? Bundle.get().directory() : assemble();
            System.setProperty(LAUNCHER, install.resolve("bin/quern").toString());
        }
        return Path.of(System.getProperty(LAUNCHER));
    }

    private static Path assemble() {
        Path install = root().resolve("integration-tests/target/quern" + System.getProperty("quern.fork", ""));
        try {
            FileTrees.delete(install);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Running.start(List.of(root().resolve("scripts/assemble"), install, System.getProperty("java.home")))
                .finish()
                .ok();
        return install;
    }
}
