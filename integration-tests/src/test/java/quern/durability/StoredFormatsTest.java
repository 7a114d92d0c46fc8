package quern.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.patiently;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.harness.Quern;
import quern.harness.Running;

/**
 * Opens a master's directory, its backup and a node's directory, all written by the first version of the formats.
 *
 * <p>The fixture must never be made again: it stands for users' data. A new format gets a fixture beside it.
 */
class StoredFormatsTest {
    private static final Pattern LISTENING = Pattern.compile("listens on (127\\.0\\.0\\.1:\\d+)");
    private static final String WORDS = "to be or not to be\n";
    private static final String NUMBERS =
            IntStream.rangeClosed(1, 30_000).mapToObj(i -> i + "\n").collect(Collectors.joining());

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFirstVersionsStoreOpens(boolean fromBackup) throws IOException {
        unpack(root);
        Quern quern = new Quern(root.resolve("home"));
        Path secret = root.resolve("master/secret");
        List<Object> masterArguments =
                new ArrayList<>(List.of("master", "--listen", "127.0.0.1:0", "--set", "trash-time=36500d"));
        masterArguments.addAll(
                fromBackup
                        ? List.of("--dir", root.resolve("restored"), "--from-backup", root.resolve("master.backup"))
                        : List.of("--dir", root.resolve("master")));

        try (Running master = quern.spawn(masterArguments.toArray());
                Running node = quern.spawn(
                        "node",
                        "--master",
                        addressOf(master),
                        "--listen",
                        "127.0.0.1:0",
                        "--secret-file",
                        secret,
                        "--dir",
                        root.resolve("node"))) {
            quern.ok("connect", addressOf(master), "--secret-file", secret);
            var _ = addressOf(node);
            quern.ok("status", "--wait", "1m");
            checkFiles(quern);
        }
    }

    private static void checkFiles(Quern quern) {
        assertThat(quern.ok("cat", "/data/numbers").out()).isEqualTo(NUMBERS);
        assertThat(quern.ok("cat", "/data/appended").out()).isEqualTo(NUMBERS + WORDS);
        assertThat(quern.ok("cat", "/data/größe-文").out()).isEqualTo(WORDS);
        assertThat(quern.ok("cat", "/data/empty").out()).isEmpty();
        assertThat(quern.ok("ls", "/data").out()).contains("hollow");
        assertThat(quern.ok("cat", "/counts").lines()).containsExactly("be\t2", "not\t1", "or\t1", "to\t2");
        quern.ok("restore", "/trashed");
        quern.put("/trashed", "again\n", "--append", "--replicas", 1);
        assertThat(quern.ok("cat", "/trashed").out()).isEqualTo(WORDS + "again\n");
        quern.ok("fsck");
    }

    private static String addressOf(Running daemon) {
        patiently()
                .until(() ->
                        !daemon.isAlive() || LISTENING.matcher(daemon.err()).find());
        Matcher listening = LISTENING.matcher(daemon.err());
        assertThat(listening.find()).as(daemon.err()).isTrue();
        return listening.group(1);
    }

    static void unpack(Path root) throws IOException {
        try (ZipInputStream zip =
                new ZipInputStream(StoredFormatsTest.class.getResourceAsStream("/stores/version-1.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path target = root.resolve(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(target);
                } else {
                    Files.copy(zip, target);
                }
            }
        }
    }
}
