package quern.master.namespace;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.master.sim.Refusals.assertRefused;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.error.ErrorCode;
import quern.common.rpc.Done;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.FileProtocol.Copy;
import quern.common.store.FileProtocol.Glob;
import quern.common.store.FileProtocol.ListDirectory;
import quern.common.store.FileProtocol.ListTrash;
import quern.common.store.FileProtocol.Listing;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.common.store.FileProtocol.MeasureUsage;
import quern.common.store.FileProtocol.Move;
import quern.common.store.FileProtocol.OpenTree;
import quern.common.store.FileProtocol.Remove;
import quern.common.store.FileProtocol.Removed;
import quern.common.store.FileProtocol.Restore;
import quern.common.store.FileProtocol.SetReplicas;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.FileProtocol.TreePage;
import quern.common.store.FileProtocol.Usage;
import quern.common.store.FileStatus;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.StageFiles;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenFile;
import quern.master.sim.SimCluster;

class NamespaceTest {
    private static final int LARGE = 12_000;

    private final SimCluster cluster =
            new SimCluster(1, Settings.DEFAULTS.with(StoreSettings.TRASH_TIME, "2m")).withNodes(3, 1);

    @Test
    void everythingIsThereAfterARestart() {
        List<Long> chunks = new ArrayList<>(cluster.put("/a/long", 3, 150, 10));
        chunks.addAll(cluster.put("/a/long", Mode.APPEND, 3, 60, 10));
        cluster.call(new MakeDirectory("/later/empty"));
        cluster.call(new Move("/a", "/later/a", false));
        cluster.restartMaster();
        assertThat(cluster.chunksOf("//later/./x/../a/long/")).isEqualTo(chunks);
        assertThat(cluster.call(new MeasureUsage("/later"))).isEqualTo(new Usage(1, 3, 2100, 6300));
        assertThat(glob("/*")).containsExactly("/later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"données", "日本語 😀", "a\nb", "<b>&\"'", "*", "[x", "{a,b}", "back\\slash", " "})
    void anyUnicodeNameIsKeptAsItIs(String name) {
        cluster.put("/" + name, 3, 1, 10);
        cluster.call(new Remove("/" + name, false, false));
        cluster.restartMaster();
        cluster.call(new Restore("/" + name));
        assertThat(glob("/" + name)).containsExactly("/" + name);
    }

    @Test
    void namesPastTheLimitsAreRefused() {
        cluster.call(new MakeDirectory("/" + "x".repeat(255)));
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new MakeDirectory("/" + "é".repeat(128))))
                .hasMessageContaining("255 bytes");
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new MakeDirectory("/a".repeat(2049))))
                .hasMessageContaining("4096 bytes");
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Stat("/" + "😀".repeat(2000))));
        for (String path : List.of("relative", "", "/nul\0", "/half\uD83D")) {
            assertRefused(ErrorCode.INVALID, () -> cluster.call(new MakeDirectory(path)));
        }
    }

    @Test
    void aRefusedChangeChangesNothing() {
        cluster.put("/d/f", 3, 1, 10);
        cluster.put("/g", 3, 1, 10);
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> cluster.call(new Move("/g", "/d/f", false)))
                .hasMessageContaining("--force");
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> cluster.call(new MakeDirectory("/g/x/y")))
                .hasMessageContaining("/g is a file");
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> cluster.put("/g", 3, 1, 10));
        assertRefused(ErrorCode.INVALID, () -> cluster.put("/d", Mode.APPEND, 3, 1, 10));
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Move("/d", "/d/inside", true)));
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Move("/d/f", "/d", true)));
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Copy("/g", "/g", true)));
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Remove("/d", false, false)));
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Remove("/", true, true)));
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new SetReplicas("/g", 33)));
        assertRefused(ErrorCode.NOT_FOUND, () -> cluster.call(new Move("/g", "/no/parent", false)));
        assertThat(cluster.call(new MeasureUsage("/"))).isEqualTo(new Usage(2, 2, 20, 60));
        cluster.timeline().runFor(3000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(6);
    }

    @Test
    void restoreBringsBackTheLatestRemovalEvenFromInsideADirectory() {
        List<Long> first = cluster.put("/d/f", 3, 1, 10);
        List<Long> second = cluster.put("/d/f", Mode.REPLACE, 3, 1, 10);
        cluster.call(new Remove("/d", true, false));
        assertThat(cluster.call(new ListTrash())).extracting(Removed::path).containsExactly("/d", "/d/f");
        cluster.call(new Restore("/d/f"));
        assertThat(cluster.chunksOf("/d/f")).isEqualTo(second);
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> cluster.call(new Restore("/d/f")));
        cluster.call(new Move("/d/f", "/g", false));
        cluster.call(new Restore("/d/f"));
        assertThat(cluster.chunksOf("/d/f")).isEqualTo(first);
    }

    @Test
    void spaceComesBackWhenTheLastCopyLeavesTheTrash() {
        cluster.put("/f", 3, 2, 10);
        cluster.call(new Copy("/f", "/g", false));
        cluster.call(new Remove("/f", false, true));
        cluster.call(new Remove("/g", false, false));
        cluster.timeline().runFor(110_000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(6);
        cluster.timeline().runFor(15_000);
        assertThat(cluster.replicasOnDisk()).isZero();
        assertRefused(ErrorCode.NOT_FOUND, () -> cluster.call(new Restore("/g")));
    }

    @Test
    void aSharedChunkHasAsManyReplicasAsAnyOfItsFilesWants() {
        cluster.put("/f", 1, 1, 10);
        cluster.call(new Copy("/f", "/g", false));
        cluster.call(new SetReplicas("/g", 3));
        cluster.timeline().runFor(10_000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(3);
        cluster.call(new Remove("/g", false, true));
        cluster.timeline().runFor(10_000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(1);
    }

    @Test
    void aWriterThatWakesAfterItsLeasePublishesNothing() {
        cluster.call(new StageFiles(new Written(5, List.of(cluster.upload(5, "first", 3, 1, 10)))));
        WrittenFile last = cluster.upload(5, "last", 3, 1, 10);
        cluster.timeline().runFor(65_000);
        assertThat(cluster.replicasOnDisk()).isZero();
        cluster.restartMaster();
        assertRefused(ErrorCode.STALE, () -> cluster.upload(5, "more", 3, 1, 10));
        assertRefused(
                ErrorCode.STALE, () -> cluster.call(new Publish(new Written(5, List.of(last)), "/d", Mode.CREATE)));
    }

    @Test
    void globsFollowTheShell() {
        List.of("/l/a1", "/l/a2", "/l/b1", "/l/.hidden", "/m/a1", "/m/x/a3")
                .forEach(path -> cluster.call(new MakeDirectory(path)));
        assertThat(glob("/l/*")).containsExactly("/l/a1", "/l/a2", "/l/b1");
        assertThat(glob("/l/.*")).containsExactly("/l/.hidden");
        assertThat(glob("/*/a?")).containsExactly("/l/a1", "/l/a2", "/m/a1");
        assertThat(glob("/l/[!a][0-9]")).containsExactly("/l/b1");
        assertThat(glob("/{m/x,l,l}/{a{2,3},zz}")).containsExactly("/l/a2", "/m/x/a3");
        assertThat(glob("/l/a\\*")).isEmpty();
        assertRefused(ErrorCode.INVALID, () -> glob("/" + "{a,b}".repeat(40))).hasMessageContaining("alternatives");
    }

    @Test
    void aLargeCopyIsASnapshotAndLetsReadersIn() {
        List<String> names = fillLargeTree();
        CompletableFuture<Done> copy = cluster.send(new Copy("/big", "/copy", false));
        cluster.timeline().runFor(1);
        CompletableFuture<Done> removal = cluster.send(new Remove("/big/" + names.getLast(), false, true));
        assertThat(cluster.call(new Glob("/copy"))).isEmpty();
        cluster.timeline().runFor(1000);
        assertThat(List.of(copy, removal)).allMatch(CompletableFuture::isDone);
        assertThat(cluster.call(new MeasureUsage("/copy")).files()).isEqualTo(LARGE);
        assertThat(cluster.call(new MeasureUsage("/big")).files()).isEqualTo(LARGE - 1);
    }

    @Test
    void pagesListEveryFileOnce() {
        List<String> paths =
                fillLargeTree().stream().map(name -> "/big/" + name).toList();
        List<String> walked = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            TreePage page = cluster.call(new OpenTree("/big", cursor));
            assertThat(page.files()).hasSizeLessThan(LARGE);
            page.files().forEach(file -> walked.add(file.path()));
            cursor = page.next();
        }
        assertThat(walked).isEqualTo(paths);
        assertThat(glob("/big/*/*")).isEqualTo(paths);
        Listing first = cluster.call(new ListDirectory("/big/0", ""));
        Listing second = cluster.call(
                new ListDirectory("/big/0", first.entries().getLast().path().substring("/big/0/".length())));
        assertThat(List.of(first.more(), second.more())).containsExactly(true, false);
        assertThat(Stream.concat(first.entries().stream(), second.entries().stream())
                        .map(FileStatus::path)
                        .toList())
                .isEqualTo(paths.subList(0, LARGE / 2));
    }

    private List<String> fillLargeTree() {
        List<String> names = IntStream.range(0, LARGE)
                .mapToObj(i -> i % 2 + "/" + i)
                .sorted()
                .toList();
        List<WrittenFile> files = names.stream()
                .map(name -> new WrittenFile(name, false, 0, List.of()))
                .toList();
        cluster.call(new Publish(new Written(1, files), "/big", Mode.CREATE));
        return names;
    }

    private List<String> glob(String pattern) {
        return cluster.call(new Glob(pattern)).stream().map(FileStatus::path).toList();
    }
}
