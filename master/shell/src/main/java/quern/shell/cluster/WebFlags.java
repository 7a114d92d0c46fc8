package quern.shell.cluster;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import quern.common.rpc.Address;

/** Where a master serves HTTP. */
final class WebFlags {
    static final int PORT = 7480;

    @Option(
            names = "--web",
            paramLabel = "HOST[:PORT]",
            description = "Where to serve HTTP. The default is the host of --listen, and port " + PORT
                    + "; or any free port if --listen names one of its own.")
    private @Nullable String web;

    /** A master that was moved off its usual port probably shares its machine with another. */
    Address address(Address listening) {
        return web == null
                ? new Address(listening.host(), listening.port() == MasterCommand.PORT ? PORT : 0)
                : ServerFlags.withPort(web, PORT);
    }

    /** The host in the server's URL. */
    String host(Address listening, Address advertised) {
        String bound = address(listening).host();
        return web == null || bound.equals("0.0.0.0") || bound.equals("[::]") ? advertised.host() : bound;
    }
}
