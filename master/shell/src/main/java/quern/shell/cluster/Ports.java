package quern.shell.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Collection;
import java.util.concurrent.ThreadLocalRandom;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Finds loopback ports for a local cluster. */
final class Ports {
    // Below the range from which Linux numbers outgoing connections, so none takes a port while its process is down.
    private static final int FIRST = 10_000;
    private static final int END = 32_000;

    private Ports() {}

    /** A free port that is not among these. */
    static int choose(Collection<Integer> taken) {
        return ThreadLocalRandom.current()
                .ints(1000, FIRST, END)
                .filter(port -> !taken.contains(port) && isFree(port))
                .findFirst()
                .orElseThrow(() -> new QuernException(
                        ErrorCode.IO, "Cannot listen on any loopback port. Is the loopback interface up?"));
    }

    static boolean isFree(int port) {
        try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
