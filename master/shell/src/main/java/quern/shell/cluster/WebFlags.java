package quern.shell.cluster;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import quern.common.rpc.Address;
import quern.common.settings.Settings;
import quern.master.web.WebServer;

/** Where a master serves HTTP. */
final class WebFlags {
    static final int PORT = 7480;

    @Option(
            names = "--web",
            paramLabel = "HOST[:PORT]",
            description = "Where to serve HTTP. The default is the host of --listen, and port " + PORT
                    + "; or any free port if --listen names one of its own.")
    private @Nullable String web;

    WebServer bind(Address listening, Address advertised, Settings settings) throws IOException {
        if (web == null) {
            // A master that was moved off its usual port probably shares its machine with another.
            int port = listening.port() == MasterCommand.PORT ? PORT : 0;
            return WebServer.bind(new Address(listening.host(), port), advertised.host(), settings);
        }
        Address address = ServerFlags.withPort(web, PORT);
        return WebServer.bind(address, address.isWildcard() ? advertised.host() : address.host(), settings);
    }
}
