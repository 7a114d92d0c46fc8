package quern.faults.jobs;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import quern.common.rpc.Address;
import quern.harness.Cluster;

class RunnerDebugTest {
    private static final byte[] HANDSHAKE = "JDWP-Handshake".getBytes(US_ASCII);

    @Test
    void aRunnerTakesADebuggerAtThePortThatItsNodeLogs() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Cluster cluster = Cluster.start("--nodes", 1, "--set", "runner-debug-port=" + taken.getLocalPort())) {
            cluster.put("/in", "a line\n");
            cluster.ok("run", "wordcount", "/in", "/out");
            Matcher logged = Pattern.compile("debugger at (\\S+)")
                    .matcher(cluster.nodes().getFirst().log());
            assertThat(logged.find()).isTrue();
            Address address = Address.parse(logged.group(1));
            assertThat(address.port()).isGreaterThan(taken.getLocalPort());

            try (Socket debugger = new Socket(address.host(), address.port())) {
                debugger.getOutputStream().write(HANDSHAKE);
                assertThat(debugger.getInputStream().readNBytes(HANDSHAKE.length))
                        .isEqualTo(HANDSHAKE);
            }
        }
    }
}
