package quern.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Cluster;

class CurlTest {
    @TempDir
    private Path directory;

    @Test
    void theRecipeWorksAndSoDoLargeFilesAndPipes() throws IOException {
        byte[] large = new byte[3 << 20];
        new Random(1).nextBytes(large);
        Files.write(directory.resolve("large"), large);
        Cluster cluster = Cluster.shared();

        String printed = new Recipes(cluster, directory)
                .bash(Recipes.under("curl") + """
                web '/curl/large?op=CREATE' -T large
                web '/curl/piped?op=CREATE&data=true' -T - < large
                """)
                .out();

        assertThat(printed).contains("\"pathSuffix\":\"visits.csv\"").endsWith("{\"boolean\":true}");
        assertThat(directory.resolve("copy.csv")).hasSameBinaryContentAs(directory.resolve("visits.csv"));
        assertThat(cluster.ok("cat", "/curl/large").bytes()).isEqualTo(large);
        assertThat(cluster.ok("cat", "/curl/piped").bytes()).isEqualTo(large);
    }
}
