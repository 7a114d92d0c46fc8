package quern.master.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.master.sim.Refusals.assertRefused;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.error.ErrorCode;
import quern.common.io.FileTrees;

class RocksJournalTest {
    @TempDir
    Path temporary;

    @Test
    void aPowerCutAtAnyMomentKeepsEveryAcknowledgedBatch() throws Exception {
        assumeTrue(
                Files.isExecutable(Path.of("/usr/bin/strace")) || "true".equals(System.getenv("CI")),
                "strace is not installed");
        Path directory = temporary.toRealPath().resolve("journal");
        Path trace = temporary.resolve("trace");
        List<String> command = new ArrayList<>(TracedDisk.STRACE);
        command.addAll(List.of(
                "-o",
                trace.toString(),
                ProcessHandle.current().info().command().orElseThrow(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Batches.class.getName(),
                directory.toString()));
        Path output = temporary.resolve("output");
        int status = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start()
                .waitFor();
        assertThat(status).as(Files.readString(output)).isZero();

        TracedDisk disk = new TracedDisk(directory);
        int acknowledged = 0;
        int cuts = 0;
        for (String line : Files.readAllLines(trace)) {
            boolean isAcknowledgement = line.contains(" write(1<") && line.contains("\"\\x2e\"");
            acknowledged += isAcknowledgement ? 1 : 0;
            if (disk.replay(line) || isAcknowledgement) {
                Path copy = temporary.resolve("cut-" + ++cuts);
                disk.cutPower(copy);
                assertThat(Batches.count(copy)).as("after cut %d", cuts).isBetween(acknowledged, acknowledged + 1);
                FileTrees.delete(copy);
            }
        }
        assertThat(acknowledged).isEqualTo(9);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 6, 7, 100})
    void aTornTailIsDropped(int bytesWritten) throws IOException {
        long whole;
        byte[] marker;
        try (RocksJournal journal = RocksJournal.open(directory())) {
            Batches.commit(journal, 0);
            whole = Files.size(log());
            marker = Files.readAllBytes(marker());
            Batches.commit(journal, 1);
        }
        Files.write(marker(), marker);
        truncateLog(whole + bytesWritten);
        assertThat(Batches.count(directory())).isEqualTo(1);
    }

    /** The offsets are in a record's checksum, its length, its type and its content. */
    @ParameterizedTest
    @ValueSource(ints = {0, 5, 6, 50, 1000})
    void damageBeforeTheTailIsRefusedEveryTime(int offset) throws IOException {
        fill();
        byte[] log = Files.readAllBytes(log());
        log[offset] ^= 0x40;
        Files.write(log(), log);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertRefused(ErrorCode.CORRUPT, () -> Batches.count(directory())).hasMessageContaining("--from-backup");
        }
    }

    @Test
    void aLogThatLostSyncedBatchesIsRefused() throws IOException {
        fill();
        truncateLog(Files.size(log()) / 2);
        assertRefused(ErrorCode.CORRUPT, () -> Batches.count(directory()));
    }

    @Test
    void aJournalThatLostItsIndexIsNotStartedAfresh() throws IOException {
        fill();
        Files.delete(directory().resolve("CURRENT"));
        assertRefused(ErrorCode.CORRUPT, () -> Batches.count(directory()));
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        fill();
        Files.write(
                marker(),
                ByteBuffer.wrap(Files.readAllBytes(marker()))
                        .putInt(8, RocksJournal.VERSION + 1)
                        .array());
        assertRefused(ErrorCode.REFUSED, () -> Batches.count(directory())).hasMessageContaining("newer Quern");
    }

    private void fill() throws IOException {
        try (RocksJournal journal = RocksJournal.open(directory())) {
            for (int i = 0; i < 10; i++) {
                Batches.commit(journal, i);
            }
        }
    }

    private void truncateLog(long size) throws IOException {
        Files.write(log(), Arrays.copyOf(Files.readAllBytes(log()), (int) size));
    }

    private Path directory() {
        return temporary.resolve("journal");
    }

    private Path marker() {
        return directory().resolve(JournalMarker.NAME);
    }

    private Path log() throws IOException {
        try (Stream<Path> files = Files.list(directory())) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }
}
