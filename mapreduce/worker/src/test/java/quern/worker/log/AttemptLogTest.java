package quern.worker.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.job.AttemptId;
import quern.common.settings.Units;

class AttemptLogTest {
    @TempDir
    Path root;

    private static AttemptId attempt(String job) {
        return new AttemptId(job, 0, 0, 1);
    }

    @Test
    void keepsTheStartAndTheEndOfAnyOutput() throws IOException {
        int kept = AttemptLog.HEAD_BYTES + AttemptLog.TAIL_BYTES;
        Random random = new Random(1);
        for (int size : new int[] {1, AttemptLog.HEAD_BYTES, kept - 1, kept, kept + 1, 5 * kept + 17}) {
            String text = random.ints(size, 'a', 'z' + 1)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
            byte[] bytes = text.getBytes(UTF_8);
            Path file = root.resolve("log-" + size);
            try (AttemptLog log = new AttemptLog(file)) {
                for (int at = 0, count; at < size; at += count) {
                    count = Math.min(size - at, 1 + random.nextInt(100_000));
                    log.write(bytes, at, count);
                }
            }
            String expected = size <= kept
                    ? text
                    : text.substring(0, AttemptLog.HEAD_BYTES) + "\n[" + Units.formatSize(size - kept) + " left out]\n"
                            + text.substring(size - AttemptLog.TAIL_BYTES);
            assertThat(Files.readString(file)).isEqualTo(expected);
        }
    }

    @Test
    void aThreadPrintsToTheLogOfTheAttemptThatStartedIt() throws InterruptedException {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        Runnable uninstall = PrintRouter.install();
        try {
            PrintRouter.enter(log);
            System.out.print("own ");
            Thread.ofPlatform().start(() -> System.err.print("child")).join();
            PrintRouter.leave();
            System.out.print("later");
        } finally {
            uninstall.run();
        }
        assertThat(log.toString(UTF_8)).isEqualTo("own child");
    }

    @Test
    void logsExpireByAgeAndThenBySize() throws IOException {
        LogStore store = new LogStore(root, Duration.ofHours(10), 8);
        Map<String, Integer> hoursOld = Map.of("new", 1, "middle", 2, "surplus", 3, "ancient", 11);
        for (Map.Entry<String, Integer> job : hoursOld.entrySet()) {
            Path file = store.pathOf(attempt(job.getKey()));
            try (AttemptLog log = new AttemptLog(file)) {
                log.write("four".getBytes(UTF_8));
            }
            Files.setLastModifiedTime(
                    file.getParent(), FileTime.from(Instant.now().minus(Duration.ofHours(job.getValue()))));
        }
        List<AttemptId> all = Stream.of("new", "middle", "surplus", "ancient")
                .map(AttemptLogTest::attempt)
                .toList();

        new LogStore(root, Duration.ofHours(10), 1000).expire();
        assertThat(store.read(all)).containsExactly("four", "four", "four", "");
        store.expire();
        assertThat(store.read(all)).containsExactly("four", "four", "", "");
    }

    @Test
    void aJobIdCannotNameAnotherDirectory() {
        LogStore store = new LogStore(root, Duration.ofHours(1), 1);
        assertThatThrownBy(() -> store.read(List.of(attempt("../secret")))).hasMessageContaining("not a job's id");
    }
}
