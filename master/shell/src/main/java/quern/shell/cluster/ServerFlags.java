package quern.shell.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.settings.NetworkSettings;
import quern.common.settings.Settings;
import quern.common.settings.WorkerSettings;
import quern.shell.cli.Cli;

/** The options that a master and a node share. */
final class ServerFlags {
    @Option(
            names = "--listen",
            paramLabel = "HOST[:PORT]",
            description = "Where to listen: loopback by default, 0.0.0.0 for every interface.")
    private String listen = "127.0.0.1";

    @Option(
            names = "--advertise",
            paramLabel = "HOST[:PORT]",
            description = "Where others reach this process, if not where it listens.")
    private @Nullable String advertise;

    @Option(names = "--secret-file", paramLabel = "FILE", description = "The file that holds the cluster's secret.")
    private @Nullable Path secretFile;

    @Option(names = "--log", paramLabel = "FILE", description = "Log to this file, and rotate it.")
    private @Nullable Path log;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Change a setting.")
    private Map<String, String> overrides = new HashMap<>();

    Settings settings() {
        return new Settings(overrides);
    }

    void openLog() throws IOException {
        if (log != null) {
            System.setErr(new PrintStream(new RotatingLog(log, settings().get(WorkerSettings.LOG_SIZE)), false, UTF_8));
        }
    }

    Optional<Path> secretFile() {
        return Optional.ofNullable(secretFile);
    }

    Listener bind(Network network, int defaultPort) {
        return network.bind(withPort(listen, defaultPort), NetworkSettings.alwaysTls(settings()));
    }

    Address advertised(Listener listener) {
        return advertised(listener, List.of());
    }

    /** The masters decide among the interfaces of a process that listens on all. */
    Address advertised(Listener listener, List<Address> masters) {
        Address bound = listener.address();
        if (advertise == null) {
            return bound.isWildcard() ? OwnAddress.choose(bound.port(), masters) : bound;
        }
        Address told = withPort(advertise, bound.port());
        if (told.isWildcard() || told.port() == 0) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    "Nobody can connect to " + told + ". Give --advertise an address of this machine.");
        }
        return told;
    }

    static Address withPort(String text, int defaultPort) {
        if (text.indexOf(':') != text.lastIndexOf(':') && !text.startsWith("[")) {
            return new Address("[" + text + "]", defaultPort); // A bare IPv6 address has no port.
        }
        return text.lastIndexOf(':') > text.lastIndexOf(']') ? Address.parse(text) : new Address(text, defaultPort);
    }

    /** Blocks until the server fails, a signal ends the process or the thread is interrupted, and then closes it. */
    static void serve(AutoCloseable server, CompletableFuture<QuernException> failure) {
        // Java's own status after a signal, such as 143, would look like a failure to whoever asked for the stop.
        Thread hook = new Thread(() -> Runtime.getRuntime().halt(stop(server) ? Cli.DONE : Cli.FAILED));
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            throw Futures.await(failure);
        } finally {
            var _ = Thread.interrupted();
            Runtime.getRuntime().removeShutdownHook(hook);
            var _ = stop(server);
        }
    }

    private static boolean stop(AutoCloseable server) {
        try {
            server.close();
            return true;
        } catch (Exception e) {
            LoggerFactory.getLogger(ServerFlags.class).warn("Could not stop cleanly", e);
            return false;
        }
    }
}
