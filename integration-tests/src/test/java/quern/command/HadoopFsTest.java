package quern.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Cluster;
import quern.harness.Result;

class HadoopFsTest {
    private final Cluster cluster = Cluster.shared();

    @TempDir
    Path directory;

    private Result fs(Object... args) {
        return cluster.call(
                Stream.concat(Stream.of("hadoop", "fs"), Stream.of(args)).toArray());
    }

    @Test
    void filesGoInAndComeOut() throws IOException {
        Path one = Files.writeString(directory.resolve("one"), "1\n");
        Path two = Files.writeString(directory.resolve("two"), "22\n");

        fs("-mkdir", "-p", "fs-trip/in").ok();
        fs("-put", one, "fs-trip/in").ok();
        fs("-copyFromLocal", "file://" + two, "fs-trip/in/renamed").ok();
        fs("-put", one, "fs-trip/in").exited(1);
        fs("-put", "-f", one, "fs-trip/in").ok();
        fs("-appendToFile", one, two, "fs-trip/in/one").ok();
        fs("-touchz", "fs-trip/in/_SUCCESS").ok();
        fs("-cp", "fs-trip/in", "fs-trip/copy").ok();
        fs("-mv", "fs-trip/copy", "fs-trip/moved").ok();
        fs("-get", "fs-trip/moved", directory).ok();
        fs("-getmerge", "-nl", "fs-trip/moved", directory.resolve("merged")).ok();

        assertThat(fs("-cat", "fs-trip/in/*").ok().out()).isEqualTo("1\n1\n22\n22\n");
        assertThat(Files.readString(directory.resolve("moved/renamed"))).isEqualTo("22\n");
        assertThat(Files.readString(directory.resolve("merged"))).isEqualTo("1\n1\n22\n\n22\n\n");
        assertThat(fs("-ls", "-C", "fs-trip").ok().lines())
                .hasSize(2)
                .allMatch(path -> path.matches("/user/[^/]+/fs-trip/(in|moved)"));
    }

    @Test
    void reportsHaveHadoopsColumns() {
        cluster.put("/fs-report/sub/file", "12345", "--replicas", 2);

        assertThat(fs("-ls", "hdfs://anywhere:8020/fs-report").ok().out())
                .matches(
                        "Found 1 items\ndrwxr-xr-x   - \\S+ supergroup +0 \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d /fs-report/sub\n");
        assertThat(fs("-ls", "-R", "/fs-report").ok().lines().getLast())
                .matches("-rw-r--r--   2 \\S+ supergroup +5 \\S+ \\S+ /fs-report/sub/file");
        assertThat(fs("-du", "/fs-report").ok().lines()).containsExactly("5  10  /fs-report/sub");
        assertThat(fs("-du", "-s", "-h", "/fs-report").ok().lines())
                .singleElement()
                .asString()
                .endsWith("/fs-report");
        assertThat(fs("-count", "/fs-report").ok().out().strip().split(" +"))
                .containsExactly("2", "1", "5", "/fs-report");
        fs("-setrep", 1, "/fs-report").ok();
        assertThat(fs("-du", "/fs-report").ok().lines()).containsExactly("5  5  /fs-report/sub");
    }

    @Test
    void testAnswersWithItsStatusAlone() {
        cluster.put("/fs-test/file", "x");

        assertThat(Stream.of("-e", "-f", "-s", "-d", "-z")
                        .map(flag -> fs("-test", flag, "/fs-test/file").status()))
                .containsExactly(0, 0, 0, 1, 1);
        assertThat(fs("-test", "-e", "/fs-test/absent").exited(1).err()).isEmpty();
    }

    @Test
    void removalIsAsCarefulAsHadoops() {
        cluster.put("/fs-remove/file", "x");

        fs("-rm", "/fs-remove").exited(1);
        fs("-rmdir", "/fs-remove").exited(1);
        fs("-touchz", "/fs-remove/file").exited(1);
        assertThat(fs("-cat", "/fs-remove/file").ok().out()).isEqualTo("x");
        fs("-rm", "-r", "-skipTrash", "/fs-remove").ok();
        fs("-rm", "-r", "/fs-remove").exited(1);
        fs("-rm", "-r", "-f", "/fs-remove").ok();
    }

    @Test
    void textDecompressesAndEndsAreOneKibibyte() throws IOException {
        String text = "a".repeat(1024) + "middle" + "z".repeat(1024);
        ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(gzipped)) {
            out.write(text.getBytes(UTF_8));
        }
        cluster.put("/fs-text/a.gz", gzipped.toByteArray());
        cluster.put("/fs-text/b", text);

        assertThat(fs("-text", "/fs-text/*").ok().out()).isEqualTo(text + text);
        assertThat(fs("-head", "/fs-text/b").ok().out()).isEqualTo("a".repeat(1024));
        assertThat(fs("-tail", "/fs-text/b").ok().out()).isEqualTo("z".repeat(1024));
    }

    @Test
    void whatIsNotSupportedIsNamed() {
        assertThat(fs("-chown", "me", "/").exited(2).err()).contains("-chown is not supported", "-getmerge");
        assertThat(fs("-tail", "-f", "/x").exited(2).err()).contains("-f is not supported");
    }
}
