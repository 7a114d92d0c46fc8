package quern.web;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import quern.common.rpc.Address;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.harness.Cluster;
import quern.master.web.WebServer;

/** The server is only a client of the cluster, so each test starts one of its own with a small limit. */
class LimitsTest {
    private final Cluster cluster = Cluster.shared();

    @Test
    void connectionsPastTheLimitAreClosed() throws IOException {
        try (WebServer server = start("web-connections", "2")) {
            Web web = new Web(server.url(), List.of());
            try (Socket _ = web.connect();
                    Socket _ = web.connect();
                    Socket third = web.connect()) {
                third.setSoTimeout(20_000); // Less than it takes to close one for its silence.
                assertThat(third.getInputStream().read()).isEqualTo(-1);
            }
            eventually()
                    .ignoreExceptions()
                    .until(() -> web.raw("GET", "/health", "").startsWith("HTTP/1.1 200"));
        }
    }

    @Test
    void silentClientsAreDropped() throws IOException {
        try (WebServer server = start("web-idle-time", "1s")) {
            Web web = new Web(server.url(), List.of()).bearing(Web.token(cluster));
            try (Socket head = web.connect();
                    Socket body = web.with("Content-Length", "2")
                            .begin("PUT", "/webhdfs/v1/limits/idle?op=CREATE&data=true", "1")) {
                head.getOutputStream().write("GET /health HTT".getBytes(US_ASCII));

                assertThat(head.getInputStream().readAllBytes()).isEmpty();
                assertThat(body.getInputStream().readAllBytes())
                        .asString(US_ASCII)
                        .contains("stopped sending");
            }
            cluster.call("stat", "/limits/idle").exited(1);
        }
    }

    /** The lengths straddle what sockets buffer, so that one download stands still in its last piece. */
    @Test
    void aStalledDownloadEndsWholeOrWithAReset() throws IOException {
        cluster.put("/limits/stalled", new byte[8 << 20], "--replicas", 1);
        try (WebServer server = start("web-idle-time", "1s")) {
            Web web = new Web(server.url(), List.of()).bearing(Web.token(cluster));
            Map<Integer, Socket> downloads = new HashMap<>();
            for (int length = 1 << 20; length <= 8 << 20; length += 1 << 20) {
                Socket socket = web.begin("GET", "/webhdfs/v1/limits/stalled?op=OPEN&length=" + length, "");
                assertThat(socket.getInputStream().read()).isEqualTo('H');
                downloads.put(length, socket);
            }
            // Each of these lasts one idle time.
            for (int i = 0; i < 2; i++) {
                try (Socket silent = web.connect()) {
                    assertThat(silent.getInputStream().read()).isEqualTo(-1);
                }
            }

            for (Map.Entry<Integer, Socket> download : downloads.entrySet()) {
                try (Socket socket = download.getValue()) {
                    assertThat(socket.getInputStream().readAllBytes().length).isGreaterThan(download.getKey());
                } catch (SocketException e) {
                    assertThat(e).hasMessageContaining("reset");
                }
            }
        }
        cluster.ok("rm", "--purge", "/limits/stalled");
    }

    @Test
    void aTransferWaitsForAnAbandonedOneToFreeItsPlace() throws IOException {
        byte[] content = new byte[24 << 20]; // More than sockets buffer.
        cluster.put("/limits/file", content, "--replicas", 1);
        String open = "/webhdfs/v1/limits/file?op=OPEN";
        try (WebServer server = start("web-transfers", "1")) {
            Web web = new Web(server.url(), List.of()).bearing(Web.token(cluster));
            Socket first = web.begin("GET", open, "");
            assertThat(first.getInputStream().readNBytes(12)).asString(US_ASCII).isEqualTo("HTTP/1.1 200");

            try (Socket second = web.begin("GET", open + "&length=1", "")) {
                web.hdfs("GET", "/limits?op=LISTSTATUS").is(200);
                await().during(Duration.ofMillis(300))
                        .until(() -> second.getInputStream().available() == 0);
                first.close();
                assertThat(second.getInputStream().readNBytes(12))
                        .asString(US_ASCII)
                        .isEqualTo("HTTP/1.1 200");
            }
        }
        cluster.ok("rm", "--purge", "/limits/file");
    }

    private WebServer start(String setting, String value) throws IOException {
        Secret secret = Secret.read(cluster.home().secretFile());
        return WebServer.bind(Address.loopback(0), "127.0.0.1", new Settings(Map.of(setting, value)))
                .serve(cluster.master().address(), secret);
    }
}
