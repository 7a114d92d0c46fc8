package quern.shell.cluster;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.settings.Settings;

/** The options that a master and a node share. */
final class ServerFlags {
    @Option(names = "--listen", paramLabel = "HOST[:PORT]", description = "Where to listen. The default is loopback.")
    private String listen = "127.0.0.1";

    @Option(
            names = "--advertise",
            paramLabel = "HOST[:PORT]",
            description = "Where others reach this process, if not where it listens.")
    private @Nullable String advertise;

    @Option(names = "--secret-file", paramLabel = "FILE", description = "The file that holds the cluster's secret.")
    private @Nullable Path secretFile;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Change a setting.")
    private Map<String, String> overrides = new HashMap<>();

    Settings settings() {
        return new Settings(overrides);
    }

    Optional<Path> secretFile() {
        return Optional.ofNullable(secretFile);
    }

    Listener bind(Network network, int defaultPort) {
        return network.bind(withPort(listen, defaultPort));
    }

    Address advertised(Listener listener) {
        return advertise == null
                ? listener.address()
                : withPort(advertise, listener.address().port());
    }

    private static Address withPort(String text, int defaultPort) {
        return text.lastIndexOf(':') > text.lastIndexOf(']') ? Address.parse(text) : new Address(text, defaultPort);
    }

    /** Blocks until the server fails, a signal ends the process or the thread is interrupted, and then closes it. */
    static void serve(AutoCloseable server, CompletableFuture<QuernException> failure) {
        Runnable close = () -> {
            try {
                server.close();
            } catch (Exception e) {
                LoggerFactory.getLogger(ServerFlags.class).warn("Could not stop cleanly", e);
            }
        };
        Thread hook = new Thread(close);
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            throw Futures.await(failure);
        } finally {
            var _ = Thread.interrupted();
            Runtime.getRuntime().removeShutdownHook(hook);
            close.run();
        }
    }
}
