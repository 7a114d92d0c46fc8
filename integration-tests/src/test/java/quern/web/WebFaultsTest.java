package quern.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import quern.harness.Cluster;

class WebFaultsTest {
    private static final String MARK = "the bytes to damage";

    @Test
    void aDamagedFileNeverLooksShortAndTokensOutliveTheMaster() throws IOException {
        try (Cluster cluster = Cluster.start("--nodes", 1)) {
            String token = Web.token(cluster);
            String revoked = Web.token(cluster);
            cluster.ok("token", "--revoke", revoked);
            Web web = Web.anonymous(cluster).bearing(token);
            cluster.put("/file", "x".repeat(3 << 20) + MARK, "--chunk-size", "2MiB", "--replicas", 1);
            damage(cluster.nodes().getFirst().directory());

            try (Socket socket = web.begin("GET", "/webhdfs/v1/file?op=OPEN&delegation=" + token, "")) {
                assertThatThrownBy(socket.getInputStream()::readAllBytes)
                        .isInstanceOf(SocketException.class)
                        .hasMessageContaining("reset");
            }
            assertThat(web.hdfs("GET", "/file?op=OPEN&offset=" + (3 << 20))
                            .is(500)
                            .text())
                    .contains("Cannot read /file");
            assertThat(cluster.master().log()).contains("Cannot read /file").doesNotContain(token);

            cluster.master().kill();
            cluster.startMissing();

            web.hdfs("GET", "/file?op=GETFILESTATUS").is(200);
            Web.anonymous(cluster)
                    .bearing(revoked)
                    .hdfs("GET", "/file?op=GETFILESTATUS")
                    .is(401);
        }
    }

    @Test
    @Tag("soak")
    void eachOfThreeMastersServesWhoeverLeads() throws IOException {
        try (Cluster cluster = Cluster.start("--masters", 3, "--nodes", 1)) {
            String token = Web.token(cluster);
            String revoked = Web.token(cluster);
            cluster.ok("token", "--revoke", revoked);
            List<Web> followers = cluster.status().masters().stream()
                    .filter(master -> !master.leader())
                    .map(master -> new Web(requireNonNull(master.web()), List.of()))
                    .toList();
            followers
                    .getFirst()
                    .bearing(token)
                    .create("/file?op=CREATE&replication=1", "through a follower")
                    .is(201);

            cluster.leader().kill();

            assertThat(followers).hasSize(2).allSatisfy(web -> {
                assertThat(web.bearing(token).hdfs("GET", "/file?op=OPEN").text())
                        .isEqualTo("through a follower");
                web.bearing(revoked).hdfs("GET", "/file?op=OPEN").is(401);
            });
            assertThat(followers).map(Web::url).contains(cluster.status().web());
        }
    }

    private static void damage(Path node) throws IOException {
        try (Stream<Path> files = Files.walk(node)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                int at = Files.readString(file, ISO_8859_1).indexOf(MARK);
                if (at >= 0) {
                    try (RandomAccessFile replica = new RandomAccessFile(file.toFile(), "rw")) {
                        replica.seek(at);
                        replica.write('!');
                    }
                }
            }
        }
    }
}
