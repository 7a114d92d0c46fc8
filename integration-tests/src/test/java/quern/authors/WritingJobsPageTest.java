package quern.authors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.api.Job;
import quern.client.QuernClient;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;
import quern.harness.Cluster;
import quern.harness.Installation;
import quern.harness.UserJar;

/** Compiles every snippet of docs/writing-jobs.md, and checks that it does what the page says. */
class WritingJobsPageTest {
    private static final Pattern SNIPPET = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final String IMPORTS = """
            import static org.junit.jupiter.api.Assertions.*;
            import java.io.*;
            import java.nio.file.*;
            import java.util.*;
            import org.junit.jupiter.api.Test;
            import quern.api.*;
            import quern.client.*;
            import quern.common.job.JobStatus;
            import quern.engine.testing.*;
            """;

    private static URLClassLoader snippets;

    @BeforeAll
    static void compile(@TempDir Path directory) throws IOException {
        String page = Files.readString(Installation.root().resolve("docs/writing-jobs.md"));
        String[] sources = SNIPPET.matcher(page)
                .results()
                .map(snippet -> IMPORTS + snippet.group(1))
                .toArray(String[]::new);
        List<Path> classPath = Stream.of(System.getProperty("java.class.path").split(":"))
                .map(Path::of)
                .toList();
        snippets = new URLClassLoader(
                new URL[] {UserJar.build(directory, classPath, sources).toUri().toURL()});
    }

    @AfterAll
    static void close() throws IOException {
        snippets.close();
    }

    @Test
    void meanTemperature() {
        assertThat(tester("MeanTemperature")
                        .input("in", "Oslo,1\nLima,20\nOslo,2\nOslo,6\n")
                        .splitBytes(20)
                        .run()
                        .lines())
                .containsExactly("Lima\t20.0", "Oslo\t3.0");
    }

    @Test
    void latestPage() {
        JobOutput output = tester("LatestPage")
                .input("in", "zoe 9 /a\nann 9 /b\nann 10 /c\nann 2 /d\nzoe 1 /e\n")
                .run();

        assertThat(output.parts().values())
                .map(part -> new String(part, UTF_8))
                .containsExactly("ann\t/c\n", "zoe\t/a\n");
    }

    @Test
    void topCountries() {
        JobOutput output = tester("TopCountries")
                .input("users", "a,Peru\nb,Chad\nc,Peru\nd,Laos\ne,Oman\n")
                .input("sales", "a,5\nb,7\nc,4\nd,1\nx,2\na,1\n")
                .run();

        assertThat(output.lines()).containsExactly("Peru\t10", "Chad\t7", "unknown\t2");
    }

    @Test
    void distinctPages() {
        assertThat(tester("DistinctPages")
                        .input("in", "ann /a\nbob /a\nann /b\nann /a\n")
                        .run()
                        .lines())
                .containsExactly("ann\t2", "bob\t1");
    }

    @Test
    void longestLines() {
        assertThat(tester("LongestLines")
                        .input("in", "three\none\nseven\nsix\n")
                        .splitBytes(8)
                        .run()
                        .lines())
                .containsExactly("three", "seven");
    }

    @Test
    void longestByKey() {
        assertThat(tester("LongestByKey")
                        .input("in", "a 1\nb 22\na 333\na 4\n")
                        .run()
                        .lines())
                .containsExactly("a 333", "b 22");
    }

    @Test
    void sortLongs() {
        long[] numbers = new Random(1).longs(100).toArray();

        JobOutput output = tester("SortLongs")
                .input("in", bytesOf(numbers))
                .splitBytes(51)
                .reducers(3)
                .run();

        assertThat(output.bytes())
                .isEqualTo(bytesOf(Arrays.stream(numbers).sorted().toArray()));
    }

    @Test
    void theUnitTestPasses() throws ReflectiveOperationException {
        Object test = make("DropListedTest");
        test.getClass().getMethod("dropsAndCountsWhatIsListed").invoke(test);
    }

    @Test
    void theClientRunsTheWordCount() throws IOException, ReflectiveOperationException {
        try (QuernClient quern = QuernClient.connect(Cluster.shared().home().directory())) {
            String report = (String) snippets.loadClass("CountHamlet")
                    .getMethod("run", QuernClient.class)
                    .invoke(null, quern);

            assertThat(report.lines()).containsExactlyInAnyOrder("4 words", "be\t2", "not\t1", "or\t1", "to\t2");
        }
    }

    private static JobTester tester(String job) {
        return JobTester.of(() -> (Job) make(job));
    }

    private static Object make(String className) {
        return Assertions.assertDoesNotThrow(
                () -> snippets.loadClass(className).getConstructor().newInstance());
    }

    private static byte[] bytesOf(long[] numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Long.BYTES);
        bytes.asLongBuffer().put(numbers);
        return bytes.array();
    }
}
