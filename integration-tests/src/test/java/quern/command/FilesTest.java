package quern.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.harness.Cluster;
import quern.harness.Result;
import quern.harness.Running;
import tools.jackson.databind.JsonNode;

class FilesTest {
    private final Cluster cluster = Cluster.shared();

    @TempDir
    Path local;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 65_535, 65_536, 65_537, 1 << 20, (3 << 20) + 17})
    void aFileComesBackAsItWasPut(int size) throws IOException {
        byte[] content = Samples.bytes(size, size);
        String path = "/sizes/" + size;

        cluster.ok("put", Files.write(local.resolve("in"), content), path, "--chunk-size", "1MiB");
        cluster.ok("get", path, local.resolve("out"));

        assertThat(local.resolve("out")).hasBinaryContent(content);
        assertThat(cluster.ok("cat", path).bytes()).isEqualTo(content);
        JsonNode stat = cluster.ok("stat", path, "--json").json();
        assertThat(stat.path("size").asInt()).isEqualTo(size);
        assertThat(stat.path("replicas").asInt()).isEqualTo(3);
        assertThat(stat.path("chunks").values())
                .hasSize(Math.ceilDiv(size, 1 << 20))
                .allMatch(chunk ->
                        chunk.path("nodes").size() == 3 && chunk.path("id").isString());
    }

    @Test
    void aTreeComesBackAsItWasPutWhateverItsNames() throws IOException {
        Path tree = local.resolve("tree");
        Files.createDirectories(tree.resolve("empty"));
        Files.createDirectories(tree.resolve("a b/żółw"));
        for (String name : List.of(
                ".hidden",
                "_SUCCESS",
                "a b/żółw/🐢",
                "*",
                "[x]",
                "-rf",
                "@list",
                "${HOME}",
                "line\nbreak",
                "back\\slash")) {
            Files.writeString(tree.resolve(name), name);
        }
        for (int i = 0; i < 300; i++) {
            Files.write(tree.resolve("a b/" + i), Samples.bytes(i, i));
        }

        cluster.ok("put", tree, "/trees/");
        cluster.ok("get", "/trees/tree", local.resolve("copy"));

        assertThat(Samples.tree(local.resolve("copy"))).isEqualTo(Samples.tree(tree));
        assertThat(cluster.ok("cat", "/trees/tree/[x]", "/trees/tree/${HOME}").out())
                .isEqualTo("[x]${HOME}");
        assertThat(cluster.ok("ls", "/trees/tree").lines())
                .contains("line\\u000abreak", "empty")
                .doesNotContain(".hidden");
    }

    @Test
    void namesAndBytesSurviveTheCLocaleAndAPipe() throws IOException {
        byte[] content = Samples.bytes(1, 300_000);
        ProcessBuilder put = cluster.process("put", "-", "/locale/żółw 語");
        put.environment().put("LC_ALL", "C");
        try (Running running = Running.start(put)) {
            running.in().write(content);
            assertThat(running.finish().ok().err()).contains("/locale/żółw 語");
        }

        assertThat(cluster.ok("cat", "/locale/żółw 語").bytes()).isEqualTo(content);
    }

    @Test
    void catAndHeadReadADirectoryInNameOrder() {
        cluster.put("/order/b", "3\n4\n");
        cluster.put("/order/a/x", "1\n2\n");
        cluster.put("/order/_log", "hidden\n");
        cluster.put("/order/c", "5\n".repeat(20));

        assertThat(cluster.ok("cat", "/order").out()).isEqualTo("1\n2\n3\n4\n" + "5\n".repeat(20));
        assertThat(cluster.ok("cat", "/order/[b_]*").out()).isEqualTo("hidden\n3\n4\n");
        assertThat(cluster.ok("head", "/order", "-n", 3).out()).isEqualTo("1\n2\n3\n");
        assertThat(cluster.ok("head", "/order").lines()).hasSize(10);
        assertThat(cluster.ok("du", "/order", "/order/b").lines()).containsExactly("55\t/order", "4\t/order/b");
    }

    @Test
    void aClosedPipeEndsCatQuietlyButAFullDiskDoesNot() {
        cluster.put("/pipe", "line\n".repeat(500_000));

        Result piped = inBash("\"$@\" | head -n 1").ok();
        assertThat(piped.out()).isEqualTo("line\n");
        assertThat(piped.err()).isEmpty();
        assertThat(inBash("\"$@\" > /dev/full").exited(1).err()).contains("No space left");
    }

    private Result inBash(String script) {
        ProcessBuilder cat = cluster.process("cat", "/pipe");
        cat.command().addAll(0, List.of("bash", "-o", "pipefail", "-c", script, "bash"));
        return Running.start(cat).finish();
    }

    @Test
    void movesAndCopiesGoIntoDirectoriesAsInUnix() {
        cluster.put("/unix/a.txt", "a");
        cluster.put("/unix/b.txt", "b");
        cluster.ok("mkdir", "/unix/d/e");

        cluster.ok("cp", "/unix/*.txt", "/unix/new/");
        cluster.ok("mv", "/unix/a.txt", "/unix/d");
        cluster.ok("mv", "/unix/b.txt", "/unix/c.txt");
        cluster.ok("cp", "/unix/d", "/unix/snapshot");
        cluster.ok("rm", "-r", "--purge", "/unix/d");

        assertThat(cluster.ok("ls", "-R", "/unix").lines())
                .containsExactly(
                        "/unix/c.txt",
                        "/unix/new",
                        "/unix/new/a.txt",
                        "/unix/new/b.txt",
                        "/unix/snapshot",
                        "/unix/snapshot/a.txt",
                        "/unix/snapshot/e");
        assertThat(cluster.ok("cat", "/unix").out()).isEqualTo("baba");
    }

    @Test
    void nothingIsOverwrittenWithoutForceAndTheTrashGivesItBack() throws IOException {
        Path file = Files.writeString(local.resolve("file"), "new");
        cluster.put("/keep/file", "old");
        cluster.put("/keep/other", "other");

        assertThat(cluster.call("put", file, "/keep/").exited(1).err())
                .contains("/keep/file already exists", "--force");
        cluster.call("mv", "/keep/other", "/keep/file").exited(1);
        assertThat(cluster.call("mv", "/keep", "/keep/in/").exited(1).err()).contains("inside");
        cluster.call("stat", "/keep/in").exited(1);
        cluster.call("cp", "/keep/other", "/keep/file").exited(1);
        cluster.call("get", "/keep/file", file).exited(1);
        assertThat(cluster.ok("cat", "/keep/file").out()).isEqualTo("old");
        assertThat(file).hasContent("new");

        cluster.ok("put", "--force", file, "/keep/file");
        assertThat(cluster.ok("trash").out()).contains("/keep/file");
        cluster.ok("mv", "/keep/file", "/keep/moved");
        cluster.ok("restore", "/keep/file");
        assertThat(cluster.ok("cat", "/keep/file", "/keep/moved").out()).isEqualTo("oldnew");

        cluster.call("rm", "/keep").exited(1);
        cluster.ok("rm", "-r", "/keep");
        cluster.call("ls", "/keep").exited(1);
        cluster.ok("restore", "/keep");
        cluster.ok("rm", "--purge", "/keep/other");
        cluster.call("restore", "/keep/other").exited(1);
        assertThat(cluster.ok("ls", "/keep").lines()).containsExactly("file", "moved");
    }

    @Test
    void getWithForceDeletesNoLocalFileThatItDoesNotReplace() throws IOException {
        cluster.put("/fetch/a", "new");
        Path copy = Files.createDirectory(local.resolve("copy"));
        Files.writeString(copy.resolve("a"), "old");
        Path precious = Files.writeString(copy.resolve("thesis"), "years");

        assertThat(cluster.call("get", "--force", "/fetch", copy).exited(1).err())
                .contains(precious + " is in the way");
        assertThat(copy.resolve("a")).hasContent("old");

        Files.delete(precious);
        cluster.ok("get", "--force", "/fetch", copy);
        assertThat(Samples.tree(local)).containsOnlyKeys("copy", "copy/a");
        assertThat(copy.resolve("a")).hasContent("new");
    }

    @Test
    void concurrentAppendsAreEachAppliedOnceAndWhole() {
        List<String> records =
                IntStream.range(0, 24).mapToObj(i -> ("<" + i + ">").repeat(50)).toList();

        try (ExecutorService writers = Executors.newFixedThreadPool(6)) {
            records.stream()
                    .map(record -> CompletableFuture.runAsync(
                            () -> cluster.put("/appended", record + "\n", "--append", "--chunk-size", 64), writers))
                    .toList()
                    .forEach(CompletableFuture::join);
        }

        assertThat(cluster.ok("cat", "/appended").lines()).containsExactlyInAnyOrderElementsOf(records);
    }

    @Test
    void aTreeThatCannotBeReadWholeDoesNotAppear() throws IOException {
        Files.writeString(local.resolve("good"), "good");
        Files.createSymbolicLink(local.resolve("link"), Path.of("nowhere"));

        assertThat(cluster.call("put", local, "/broken").exited(1).err()).contains("link to nothing");
        cluster.call("ls", "/broken").exited(1);
    }

    @Test
    void ctrlCDuringAPutLeavesNothing() throws IOException {
        try (Running put = cluster.spawn("put", "-", "/interrupted")) {
            // More than a pipe holds, so the command is reading by the time this returns.
            put.in().write(new byte[1 << 20]);
            put.in().flush();
            put.signal("INT");

            assertThat(put.awaitExit().exited(1).err()).isEqualTo("quern: Interrupted.\n");
        }
        cluster.call("ls", "/interrupted").exited(1);
    }
}
