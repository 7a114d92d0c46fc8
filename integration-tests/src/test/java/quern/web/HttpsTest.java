package quern.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Host;
import quern.harness.Hosts;
import quern.harness.Quern;
import quern.harness.Running;

class HttpsTest {
    private static final int CURL_DISTRUSTS = 60;

    @Test
    void offLoopbackThePortSpeaksOnlyHttpsUnderTheClustersAuthority(@TempDir Path directory) throws IOException {
        assumeTrue(Hosts.areAvailable(), "Namespaces need root and iproute2");
        try (Hosts hosts = new Hosts()) {
            Host server = hosts.add("server");
            Host client = hosts.add("client");
            Path home = directory.resolve("home");
            String url = "https://" + server.address() + ":7480";
            Running master =
                    server.quern(home, "master", "--dir", directory.resolve("master"), "--listen", server.address());
            eventually().until(() -> master.err().contains(url));
            Path authority = Files.write(
                    directory.resolve("ca.pem"),
                    new Quern(home).ok("certificate").bytes());

            assertThat(client.run("curl", "-sS", "--cacert", authority, url + "/health")
                            .ok()
                            .out())
                    .contains("ok");
            client.run("curl", "-sS", url + "/health").exited(CURL_DISTRUSTS);
            assertThat(client.run("curl", "-si", url.replace("https", "http") + "/health")
                            .out())
                    .isEmpty();
        }
    }
}
