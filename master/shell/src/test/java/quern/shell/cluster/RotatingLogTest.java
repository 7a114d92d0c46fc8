package quern.shell.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotatingLogTest {
    @Test
    void fiveFilesHoldTheLatestLinesAndTheLastWordsOnStandardError(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("log");
        List<String> lines =
                IntStream.range(1000, 1103).mapToObj(i -> "line " + i).toList();
        try (OutputStream stderr = new FileOutputStream(file.toFile(), true);
                PrintStream log = new PrintStream(new RotatingLog(file, 95), false, UTF_8)) {
            lines.forEach(log::println);
            stderr.write("last words\n".getBytes(UTF_8));
        }

        List<String> kept = new ArrayList<>();
        for (String name : List.of("log.4", "log.3", "log.2", "log.1", "log")) {
            kept.addAll(Files.readAllLines(directory.resolve(name)));
        }
        assertThat(kept.removeLast()).isEqualTo("last words");
        assertThat(kept).isEqualTo(lines.subList(60, 103));
        assertThat(directory.toFile().list()).hasSize(5);
    }
}
