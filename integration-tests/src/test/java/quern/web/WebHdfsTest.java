package quern.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.client.StoreWrite;
import quern.harness.Cluster;
import quern.shell.cli.Session;
import tools.jackson.databind.JsonNode;

/** Each operation over HTTP, checked through the command, or the other way round. */
class WebHdfsTest {
    private static Cluster cluster;
    private static Web web;

    @BeforeAll
    static void connect() {
        cluster = Cluster.shared();
        web = Web.of(cluster);
    }

    @Test
    void storesBodiesOfKnownAndUnknownLength() {
        byte[] content = random((5 << 20) + 17);

        web.upload("PUT", "/hdfs/big?op=CREATE&replication=2", BodyPublishers.ofByteArray(content))
                .is(201);
        web.upload(
                        "PUT",
                        "/hdfs/chunked?op=create",
                        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(content)))
                .is(201);

        assertThat(cluster.ok("cat", "/hdfs/big").bytes()).isEqualTo(content);
        assertThat(cluster.holders("/hdfs/big").getFirst()).hasSize(2);
        assertThat(web.hdfs("GET", "/hdfs/chunked?op=OPEN").is(200).bytes()).isEqualTo(content);
    }

    @Test
    void readsAnyRange() {
        byte[] content = random(3 << 20);
        cluster.put("/hdfs/ranges", content, "--chunk-size", "700KiB");
        Random random = new Random(7);

        for (int i = 0; i < 12; i++) {
            int offset = random.nextInt(content.length);
            int length = random.nextInt(2 << random.nextInt(22));
            assertThat(web.hdfs("GET", "/hdfs/ranges?op=OPEN&offset=" + offset + "&length=" + length)
                            .is(200)
                            .bytes())
                    .isEqualTo(Arrays.copyOfRange(content, offset, Math.min(content.length, offset + length)));
        }
        assertThat(web.hdfs("GET", "/hdfs/ranges?op=OPEN&offset=" + content.length)
                        .is(200)
                        .bytes())
                .isEmpty();
        assertThat(web.hdfs("GET", "/hdfs/ranges?op=OPEN&offset=" + (content.length + 1))
                        .error())
                .isEqualTo("403 EOFException");
        assertThat(web.hdfs("HEAD", "/hdfs/ranges?op=OPEN").header("Content-Length"))
                .isEqualTo("3145728");
        String location = web.hdfs("GET", "/hdfs/ranges?op=OPEN&noredirect=true")
                .json()
                .get("Location")
                .asString();
        assertThat(web.get(location).bytes()).isEqualTo(content);
    }

    @Test
    void writesAsFsspecDoesWithTheTokenInTheQuery() {
        Web anonymous = Web.anonymous(cluster);
        String token = "&delegation=" + Web.token(cluster);

        anonymous
                .create("/hdfs/pieces?op=CREATE&overwrite=True&tempdir=/tmp" + token, "")
                .is(201);
        assertThat(web.hdfs("GET", "/hdfs/pieces?op=OPEN").is(200).text()).isEmpty();
        String location =
                anonymous.hdfs("POST", "/hdfs/pieces?op=APPEND" + token).is(307).header("Location");
        for (String piece : List.of("one ", "two", "")) {
            anonymous
                    .send("POST", location + token, BodyPublishers.ofString(piece))
                    .is(200);
        }

        assertThat(cluster.ok("cat", "/hdfs/pieces").out()).isEqualTo("one two");
    }

    @Test
    void redirectsInAsciiToTheNameThatTheClientUsed() throws IOException {
        assertThat(web.raw("PUT", "/webhdfs/v1/hdfs/a%20é?op=CREATE", ""))
                .contains("Location: http://quern/webhdfs/v1/hdfs/a%20%C3%A9?data=true&op=CREATE\r\n");
    }

    @Test
    void aCutUploadChangesNothing() throws IOException {
        cluster.put("/hdfs/cut/old", "old");

        for (String request : List.of("PUT new?op=CREATE", "PUT old?op=CREATE&overwrite=true", "POST old?op=APPEND")) {
            String[] words = request.split(" ", 2);
            String target = "/webhdfs/v1/hdfs/cut/" + words[1] + "&data=true";
            Web chunked = web.with("Transfer-Encoding", "chunked");
            assertThat(web.with("Content-Length", "10").raw(words[0], target, "12345"))
                    .doesNotStartWith("HTTP/1.1 2");
            assertThat(chunked.raw(words[0], target, "5\r\n12345\r\n")).doesNotStartWith("HTTP/1.1 2");
            assertThat(chunked.raw(words[0], target, "5\r\n12345\r\nxyz\r\n")).startsWith("HTTP/1.1 400");
        }
        web.with("Content-Range", "bytes 5-9/10")
                .send(
                        "PUT",
                        "/webhdfs/v1/hdfs/cut/old?op=CREATE&overwrite=true&data=true",
                        BodyPublishers.ofString("67890"))
                .is(400);

        assertThat(names("/hdfs/cut")).containsExactly("old");
        assertThat(cluster.ok("cat", "/hdfs/cut/old").out()).isEqualTo("old");
    }

    @Test
    void whatIsDeletedOrReplacedGoesToTheTrash() {
        web.create("/hdfs/trash/file?op=CREATE", "first").is(201);
        assertThat(web.hdfs("PUT", "/hdfs/trash/file?op=CREATE").error()).isEqualTo("403 FileAlreadyExistsException");
        web.create("/hdfs/trash/file?op=CREATE&overwrite=true", "second").is(201);
        assertThat(web.hdfs("DELETE", "/hdfs/trash?op=DELETE").error())
                .isEqualTo("403 PathIsNotEmptyDirectoryException");

        assertThat(web.hdfs("DELETE", "/hdfs/trash?op=DELETE&recursive=True").done())
                .isTrue();
        assertThat(web.hdfs("DELETE", "/hdfs/trash?op=DELETE&recursive=true").done())
                .isFalse();
        assertThat(web.hdfs("DELETE", "/?op=DELETE&recursive=true").done()).isFalse();

        cluster.ok("restore", "/hdfs/trash");
        cluster.ok("mv", "/hdfs/trash/file", "/hdfs/trash/later");
        cluster.ok("restore", "/hdfs/trash/file");
        assertThat(cluster.ok("cat", "/hdfs/trash").out()).isEqualTo("firstsecond");
    }

    @Test
    void renamesAsHdfsDoes() {
        cluster.put("/hdfs/mv/a", "A");
        cluster.put("/hdfs/mv/b", "B");
        assertThat(web.hdfs("PUT", "/hdfs/mv/dir?op=MKDIRS").done()).isTrue();

        assertThat(rename("a", "b").done()).isFalse();
        assertThat(rename("absent", "c").done()).isFalse();
        assertThat(rename("a", "absent/c").done()).isFalse();
        assertThat(rename("dir", "dir/inside").done()).isFalse();
        assertThat(rename("a", "a").done()).isTrue();
        assertThat(rename("a", "dir").done()).isTrue();
        assertThat(rename("b", "dir&renameoptions=OVERWRITE").error()).isEqualTo("403 IOException");
        assertThat(rename("b", "dir/a&renameoptions=NONE").error()).isEqualTo("403 FileAlreadyExistsException");
        assertThat(cluster.ok("cat", "/hdfs/mv/dir/a").out()).isEqualTo("A");
        assertThat(rename("b", "dir/a&renameoptions=overwrite").done()).isTrue();

        assertThat(names("/hdfs/mv")).containsExactly("dir");
        assertThat(cluster.ok("cat", "/hdfs/mv/dir/a").out()).isEqualTo("B");
    }

    @Test
    void describesFilesAndTheirChunks() {
        String content = "0123456789".repeat(25_000);
        cluster.put("/hdfs/about/sub/file", content, "--chunk-size", "100000", "--replicas", "2");

        JsonNode status = query("/hdfs/about/sub/file?op=GETFILESTATUS").get("FileStatus");
        assertThat(status.toString()).contains("\"type\":\"FILE\"", "\"length\":250000,", "\"replication\":2");
        assertThat(query("/hdfs/about/sub/file?op=LISTSTATUS").at("/FileStatuses/FileStatus"))
                .containsExactly(status);
        assertThat(query("/hdfs/about?op=GETCONTENTSUMMARY").toString())
                .contains("\"length\":250000,\"fileCount\":1,\"directoryCount\":2,\"spaceConsumed\":500000");
        assertThat(query("/hdfs/about/sub/file?op=GETFILEBLOCKLOCATIONS&offset=100000&length=100001")
                        .at("/BlockLocations/BlockLocation"))
                .map(block -> block.get("offset") + "+" + block.get("length") + " on "
                        + block.get("hosts").size())
                .containsExactly("100000+100000 on 2", "200000+50000 on 2");
        assertThat(query("/hdfs/about/sub/file?op=GET_BLOCK_LOCATIONS&offset=1&length=" + Long.MAX_VALUE)
                        .findValuesAsString("numBytes"))
                .containsExactly("100000", "100000", "50000");
        assertThat(query("?op=GETHOMEDIRECTORY&user.name=ann").get("Path").asString())
                .isEqualTo("/user/ann");

        JsonNode checksum = query("/hdfs/about/sub/file?op=GETFILECHECKSUM");
        cluster.put("/hdfs/about/same", content, "--chunk-size", "100000");
        cluster.put("/hdfs/about/other", content.replaceFirst("9", "0"), "--chunk-size", "100000");
        assertThat(query("/hdfs/about/same?op=GETFILECHECKSUM")).isEqualTo(checksum);
        assertThat(query("/hdfs/about/other?op=GETFILECHECKSUM")).isNotEqualTo(checksum);

        assertThat(web.hdfs("PUT", "/hdfs/about/same?op=SETREPLICATION&replication=1")
                        .done())
                .isTrue();
        assertThat(cluster.ok("stat", "/hdfs/about/same", "--json")
                        .json()
                        .get("replicas")
                        .asInt())
                .isOne();
    }

    @Test
    void listsADirectoryOfSeveralPages() throws IOException {
        List<String> all =
                IntStream.range(10_000, 15_100).mapToObj(String::valueOf).toList();
        try (Session session = cluster.session();
                StoreWrite write = session.store().beginWrite(0, 0)) {
            all.forEach(write::directory);
            write.publish("/hdfs/many", Mode.CREATE);
        }

        assertThat(names("/hdfs/many")).isEqualTo(all);
        JsonNode first = query("/hdfs/many?op=LISTSTATUS_BATCH").get("DirectoryListing");
        List<String> start = first.findValuesAsString("pathSuffix");
        JsonNode rest = query("/hdfs/many?op=LISTSTATUS_BATCH&startafter=" + start.getLast())
                .get("DirectoryListing");
        assertThat(first.get("remainingEntries").asInt()).isPositive();
        assertThat(rest.get("remainingEntries").asInt()).isZero();
        assertThat(rest.findValuesAsString("pathSuffix")).isEqualTo(all.subList(start.size(), all.size()));
        cluster.ok("rm", "-r", "--purge", "/hdfs/many");
    }

    @Test
    void namesStayAsTheyAreAndPagesAreNeverRendered() {
        String name = "é *%?#&\"\r\nSet-Cookie: <b>.html";
        String escaped = URLEncoder.encode(name, UTF_8).replace("+", "%20");

        web.create("/hdfs/names/" + escaped + "?op=CREATE", "<script>alert(1)</script>")
                .is(201);
        web.create("/hdfs/names/a+b;c?op=CREATE", "").is(201);

        assertThat(cluster.ok("ls", "--json", "/hdfs/names").json().findValuesAsString("path"))
                .containsExactly("/hdfs/names/a+b;c", "/hdfs/names/" + name);
        Web.Answer page = web.hdfs("GET", "/hdfs/names/" + escaped + "?op=OPEN").is(200);
        assertThat(page.header("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(page.header("Content-Disposition"))
                .isEqualTo("attachment; filename*=UTF-8''" + escaped.replace("*", "%2A"));
        assertThat(page.header("Content-Security-Policy")).startsWith("sandbox");
        assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
    }

    @Test
    void errorsHaveHadoopsNames() {
        cluster.put("/hdfs/errors/file", "x");

        assertThat(web.hdfs("GET", "/hdfs/errors/absent?op=LISTSTATUS").text())
                .contains("FileNotFoundException", "does not exist");
        assertThat(web.hdfs("GET", "/hdfs/errors?op=OPEN").error()).isEqualTo("404 FileNotFoundException");
        assertThat(web.hdfs("POST", "/hdfs/errors/absent?op=APPEND").error()).isEqualTo("404 FileNotFoundException");
        assertThat(web.hdfs("PUT", "/hdfs/errors/a/b?op=CREATE&createparent=false")
                        .error())
                .isEqualTo("404 FileNotFoundException");
        assertThat(web.hdfs("PUT", "/hdfs/errors?op=CREATE&overwrite=true&data=true")
                        .error())
                .isEqualTo("403 FileAlreadyExistsException");
        assertThat(web.hdfs("PUT", "/hdfs/errors/file?op=MKDIRS").error()).isEqualTo("403 FileAlreadyExistsException");
        assertThat(web.hdfs("PUT", "/hdfs/errors/file/a/b?op=CREATE").error())
                .isEqualTo("403 ParentNotDirectoryException");
        assertThat(List.of(
                        "",
                        "?op=DELETE",
                        "?op=OPEN&offset=-1",
                        "?op=OPEN&length=9223372036854775808",
                        "?op=OPEN&noredirect=1",
                        "%00?op=OPEN",
                        "%FF?op=OPEN"))
                .map(query -> web.hdfs("GET", "/hdfs/errors/file" + query).error())
                .containsOnly("400 IllegalArgumentException");
        assertThat(names("/hdfs/errors")).containsExactly("file");
    }

    @Test
    void onlyHadoopsClientGetsJsonWithNoType() throws IOException {
        String status = "/webhdfs/v1/?op=GETFILESTATUS";

        assertThat(web.get(status).header("Content-Type")).isEqualTo("application/json");
        for (Web client : List.of(web, Web.anonymous(cluster))) {
            assertThat(client.with("User-Agent", "Java/25").raw("GET", status, ""))
                    .endsWith("}}")
                    .doesNotContain("Content-Type:");
        }
    }

    private static Web.Answer rename(String from, String to) {
        return web.hdfs("PUT", "/hdfs/mv/" + from + "?op=RENAME&destination=/hdfs/mv/" + to);
    }

    private static JsonNode query(String pathAndQuery) {
        return web.hdfs("GET", pathAndQuery).is(200).json();
    }

    private static List<String> names(String directory) {
        return query(directory + "?op=LISTSTATUS").findValuesAsString("pathSuffix");
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
