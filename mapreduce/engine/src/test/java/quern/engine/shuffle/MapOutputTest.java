package quern.engine.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.api.Bytes;
import quern.api.Counter;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.engine.failure.TaskAbort;
import quern.engine.memory.TaskMemory;
import quern.engine.memory.Workspace;
import quern.engine.run.Cursor;

class MapOutputTest {
    private static final AttemptId SOURCE = new AttemptId("job", 0, 0, 1);

    @TempDir
    Path directory;

    @Test
    void isTheSameWhateverTheBudget() throws IOException {
        MapOutputFile.Contents spilled = write("spilled", 4096, 5000);
        MapOutputFile.Contents sorted = write("sorted", 1 << 20, 5000);
        assertThat(spilled.file()).hasSameBinaryContentAs(sorted.file());
        assertThat(spilled.digest())
                .isEqualTo(sorted.digest())
                .isNotEqualTo(write("other", 1 << 20, 4999).digest());
    }

    @Test
    void noDamagedByteGoesUnnoticed() throws IOException {
        Path file = write("output", 1 << 20, 12).file();
        byte[] intact = Files.readAllBytes(file);
        assertThat(count(file)).isEqualTo(12);
        for (int at = 8; at < intact.length; at++) {
            byte[] damaged = intact.clone();
            damaged[at] ^= 4;
            for (byte[] content : List.of(damaged, Arrays.copyOf(intact, at))) {
                Files.write(file, content);
                assertThatThrownBy(() -> count(file))
                        .as("byte %d", at)
                        .satisfiesAnyOf(
                                e -> assertThat(e)
                                        .isInstanceOfSatisfying(
                                                TaskAbort.class,
                                                abort -> assertThat(abort.corruptSource())
                                                        .isEqualTo(SOURCE)),
                                e -> assertThat(QuernException.from(e).code()).isEqualTo(ErrorCode.CORRUPT));
            }
        }
    }

    @Test
    void largeRecordsAreMergedAFewAtATime() throws IOException {
        for (int valueBytes : new int[] {100, 1 << 20}) {
            Workspace workspace = workspace();
            try (Inbox inbox = new Inbox(workspace, 24 << 20)) {
                for (int task = 0; task < 8; task++) {
                    ShuffleWriter writer = new ShuffleWriter(workspace, 1 << 20, 1, _ -> 0, false);
                    writer.add(Bytes.of("key"), Bytes.of(new byte[valueBytes]));
                    MapOutputFile.Contents output = writer.finish(directory.resolve("map" + task));
                    inbox.addLocal(
                            new AttemptId("job", 0, task, 1),
                            output.file(),
                            output.segments().getFirst());
                }
                assertThat(inbox.merge(List.of(0), false, _ -> {}).next()).isTrue();
                assertThat(workspace.spills().value()).isEqualTo(valueBytes == 100 ? 0 : 6);
            }
        }
    }

    private MapOutputFile.Contents write(String name, long budgetBytes, int pairs) {
        ShuffleWriter writer = new ShuffleWriter(workspace(), budgetBytes, 2, Partitioners.byHash(2), false);
        for (int i = 0; i < pairs; i++) {
            writer.add(Bytes.of("key " + i % 97), Bytes.of("value " + i + " ".repeat(i % 90)));
        }
        return writer.finish(directory.resolve(name));
    }

    private int count(Path file) throws IOException {
        int pairs = 0;
        for (int partition = 0; partition < 2; partition++) {
            try (FileChannel channel = FileChannel.open(file);
                    Inbox inbox = new Inbox(workspace(), 1 << 20)) {
                inbox.addLocal(SOURCE, file, MapOutputFile.segment(channel, partition));
                for (Cursor cursor = inbox.merge(List.of(0), false, _ -> {}); cursor.next(); ) {
                    pairs++;
                }
            }
        }
        return pairs;
    }

    private Workspace workspace() {
        return new Workspace(new TaskMemory(1 << 20), directory, new Counter(), () -> {});
    }
}
