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

    /** The bin/quern that the property quern.launcher names, or else one laid out now from what Maven has compiled. */
    public static synchronized Path launcher() {
        if (System.getProperty(LAUNCHER) == null) {
            Path install = root().resolve("integration-tests/target/quern");
            try {
                FileTrees.delete(install);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Running.start(List.of(root().resolve("scripts/assemble"), install, System.getProperty("java.home")))
                    .finish()
                    .ok();
            // The first run makes the start-up cache, which no test's patience should have to cover.
            Running.start(List.of(install.resolve("bin/quern"), "help"))
                    .finish()
                    .ok();
            System.setProperty(LAUNCHER, install.resolve("bin/quern").toString());
        }
        return Path.of(System.getProperty(LAUNCHER));
    }
}
