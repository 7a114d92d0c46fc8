package quern.master.store;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.master.sim.Refusals.assertRefused;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol.Glob;
import quern.common.store.FileProtocol.Remove;
import quern.common.store.FileStatus;
import quern.common.store.WriteProtocol.Written;
import quern.master.scheduler.JobStore;
import quern.master.scheduler.JobStore.InputFile;
import quern.master.scheduler.JobStore.Pinned;
import quern.master.sim.SimCluster;

class JobFilesTest {
    private final SimCluster cluster = new SimCluster(1, Settings.DEFAULTS).withNodes(3, 1);

    @Test
    void inputsAreListedOnceInNameOrderWithoutHiddenFiles() {
        List.of("/in/b", "/in/a/x", "/in/_SUCCESS", "/in/.tmp/y").forEach(path -> cluster.put(path, 3, 1, 10));
        Pinned pinned = cluster.jobStore().pin("j", List.of("/in", "/in/*", "/in/_SUCCESS"), null, "/out", false);
        assertThat(pinned.files()).extracting(InputFile::path).containsExactly("/in/a/x", "/in/b", "/in/_SUCCESS");
        assertThat(pinned.matches())
                .isEqualTo(Map.of("/in", List.of(0, 1), "/in/*", List.of(0, 1), "/in/_SUCCESS", List.of(2)));
    }

    @Test
    void aSlowNodeGetsNoNewChunksForAWhileUnlessItIsNeeded() {
        JobStore jobs = cluster.jobStore();
        NodeRef slow = jobs.holders(cluster.put("/before", 3, 1, 10).getFirst()).getFirst();
        jobs.noteSlow(slow.id());
        assertThat(cluster.put("/two", 2, 9, 10))
                .noneMatch(chunk -> jobs.holders(chunk).contains(slow));
        assertThat(cluster.put("/three", 3, 2, 10))
                .allMatch(chunk -> jobs.holders(chunk).contains(slow));
        cluster.timeline().runFor(31_000);
        assertThat(cluster.put("/later", 2, 9, 10))
                .anyMatch(chunk -> jobs.holders(chunk).contains(slow));
    }

    @Test
    void badInputsAndOutputsAreRefused() {
        cluster.put("/in/f", 3, 1, 10);
        cluster.put("/taken", 3, 1, 10);
        JobStore jobs = cluster.jobStore();
        assertRefused(ErrorCode.NOT_FOUND, () -> jobs.pin("j", List.of("/in", "/no*"), null, "/out", false))
                .hasMessageContaining("/no*");
        assertRefused(ErrorCode.INVALID, () -> jobs.pin("j", List.of("/in/f"), null, "/in", true))
                .hasMessageContaining("holds the input");
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> jobs.pin("j", List.of("/in"), null, "/taken", false));
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> jobs.pin("j", List.of("/in"), null, "/taken/out", true));
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> jobs.pin("j", List.of("/in"), null, "/", true));
    }

    @Test
    void aJobHoldsItsChunksThroughAPurgeAndARestart() {
        long input = cluster.put("/in", 3, 1, 10).getFirst();
        Pinned pinned = cluster.jobStore().pin("j", List.of("/in"), written(1, "jar"), "/out", false);
        assertThat(pinned.shipped()).extracting(InputFile::path).containsExactly("jar");
        cluster.call(new Remove("/in", false, true));
        cluster.restartMaster();
        cluster.timeline().runFor(120_000);
        assertThat(cluster.jobStore().pinned("j")).isEqualTo(pinned);
        assertThat(cluster.jobStore().holders(input)).hasSize(3);
        assertThat(cluster.replicasOnDisk()).isEqualTo(6);
        cluster.jobStore().release("j");
        cluster.timeline().runFor(3000);
        assertThat(cluster.replicasOnDisk()).isZero();
    }

    @Test
    void outputAppearsWholeWithTheLastCommitOfEachPart() {
        JobStore jobs = cluster.jobStore();
        jobs.commit("j", written(1, "part-00000"));
        Written winner = written(2, "part-00000");
        Written loser = written(3, "part-00000");
        jobs.commit("j", winner);
        jobs.discard(winner);
        jobs.discard(loser);
        assertRefused(ErrorCode.STALE, () -> jobs.commit("j", loser));
        assertThat(cluster.call(new Glob("/*"))).isEmpty();
        jobs.publish("j", "/a/out", false);
        jobs.release("j");
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> jobs.publish("rival", "/a/out", false));
        cluster.timeline().runFor(3000);
        assertThat(cluster.call(new Glob("/a/out/*")))
                .extracting(FileStatus::path)
                .containsExactly("/a/out/_SUCCESS", "/a/out/part-00000");
        assertThat(cluster.chunksOf("/a/out/part-00000"))
                .containsExactly(
                        winner.files().getFirst().chunks().getFirst().chunk().id());
        assertThat(cluster.replicasOnDisk()).isEqualTo(3);
    }

    private Written written(long write, String name) {
        return new Written(write, List.of(cluster.upload(write, name, 3, 1, 10)));
    }
}
