package quern.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Bundle;
import quern.harness.Host;
import quern.harness.Hosts;
import quern.harness.Installation;
import quern.harness.Result;

/** Root unpacks the bundle, and another user runs it, on a host with no Java, no checkout and only loopback. */
class BundleTest {
    private static final String NOBODY = "65534";

    /** All that docs/install.md asks of a machine, and the one program that this test's job calls. */
    private static final String PROGRAMS = "bash sh setsid flock readlink stat mkdir mktemp mv rm timeout cat";

    @TempDir
    static Path directory;

    private static Hosts hosts;
    private static Host host;
    private static Path install;
    private static Path home;

    @BeforeAll
    static void unpack() {
        assumeTrue(Hosts.areAvailable(), "network namespaces take root");
        Path archive = Bundle.archive();
        hosts = new Hosts();
        host = hosts.add("bare");
        install = directory.resolve("an install");
        home = directory.resolve("a home");
        String script = """
                cd "$0"
                chmod a+rx .
                mkdir 'an install' 'a home' programs
                tar -xf "$1" -C 'an install' --strip-components 1
                chown "$2" 'a home'
                ln -s -t programs $(type -P $3)
                ip link delete eth0
                mount -t tmpfs hidden "$4"
                mount -t tmpfs hidden "$5"
                """;
        host.run(
                        "bash",
                        "-ec",
                        script,
                        directory,
                        archive,
                        NOBODY,
                        PROGRAMS,
                        System.getProperty("java.home"),
                        Installation.root())
                .ok();
    }

    @AfterAll
    static void switchOff() {
        if (hosts != null) {
            hosts.close();
        }
    }

    @Test
    void theArchiveIsSmallAndNamedForItsVersionAndMachine() throws IOException {
        assertThat(Bundle.archive().getFileName().toString()).matches("quern-\\d+\\.\\d+\\.\\d+-linux-\\w+\\.tar\\.gz");
        assertThat(Files.size(Bundle.archive())).isLessThanOrEqualTo(100_000_000);
        assertThat(quern("--version").lines())
                .containsExactly("quern " + Bundle.get().version());
        assertThat(host.run("bash", "-c", "\"$0\" --list-modules", install.resolve("runtime/bin/java"))
                        .out())
                .contains("java.se@", "jdk.jdwp.agent@", "jdk.localedata@");
    }

    @Test
    void aClusterRunsJobsAndEveryProcessStartsFromTheShippedCache() throws IOException {
        Files.writeString(home.resolve("text"), "żółw kot żółw\n", Charset.forName("IBM870"));
        // These options need jdk.charsets, and the native libraries of TLS, RocksDB and zstd.
        assertThat(quern("cluster", "start", "--nodes", 1, "--set", "tls=always")
                        .err())
                .doesNotContain("Preparing");
        quern("put", "text", "/in");
        quern("run", "wordcount", "/in", "/counts", "--encoding", "IBM870", "--compress", "zstd");
        quern("stream", "/counts", "/plain", "--mapper", "cat");
        assertThat(quern("cat", "/plain").lines()).containsExactly("kot\t1", "żółw\t2");

        if (usesCaches()) {
            // Java unmaps a cache that it finds unfit.
            assertThat(host.processes())
                    .filteredOn(process -> process.info().command().orElse("").endsWith("/java"))
                    .as("the master, the node and its runner")
                    .hasSize(3)
                    .allSatisfy(process -> assertThat(Path.of("/proc/" + process.pid() + "/maps"))
                            .content()
                            .containsPattern("an install/lib/start-\\d+\\.aot"));
            assertStartsFromACache(install);
        }
        assertThat(completions("clu")).containsExactly("cluster");
        assertThat(completions("cat", "/pl")).containsExactly("/plain/");
        quern("cluster", "stop");
        assertThat(host.processes()).isEmpty();
    }

    @Test
    void theExampleJobRuns() throws IOException {
        Files.writeString(home.resolve("words"), "a b a\n");
        quern(
                "run",
                "--jar",
                install.resolve("examples/wordcount.jar"),
                "example.WordCount",
                "words",
                "out",
                "--local");

        assertThat(home.resolve("out/part-00000")).hasContent("a\t2\nb\t1\n");
    }

    @Test
    @Tag("soak")
    void aCopyThatSpoiledTheCacheMakesAnotherInTheUsersHome() {
        assumeTrue(usesCaches(), "QUERN_NO_AOT turns the cache off");
        Path copy = directory.resolve("a copy");
        host.run("cp", "-r", install, copy).ok();

        assertThat(asNobody(copy.resolve("bin/quern"), "--version").err())
                .isEqualTo("Preparing for quick starts, once...\n");
        assertThat(home.resolve(".cache/quern")).isDirectoryContaining("glob:**.aot");
        assertStartsFromACache(copy);
    }

    private static boolean usesCaches() {
        return System.getenv("QUERN_NO_AOT") == null;
    }

    private static void assertStartsFromACache(Path bundle) {
        Result help = asNobody("QUERN_JAVA_OPTIONS=-Xlog:class+load", bundle.resolve("bin/quern"), "ls", "--help");
        assertThat(help.err()).isEmpty();
        assertThat(help.out()).contains("quern.shell.files.ListCommand source: shared objects file");
    }

    private static List<String> completions(String... words) {
        String script = """
                source "$0/completion/quern.bash"
                COMP_WORDS=(quern "$@") COMP_CWORD=$#
                _quern "$0/bin/quern" "${!#}"
                printf '%s\\n' "${COMPREPLY[@]}"
                """;
        return asNobody(Stream.concat(Stream.of("bash", "-c", script, install), Stream.of(words))
                        .toArray())
                .lines();
    }

    private static Result quern(Object... args) {
        return asNobody(Stream.concat(Stream.of(install.resolve("bin/quern")), Stream.of(args))
                .toArray());
    }

    private static Result asNobody(Object... command) {
        Stream<Object> bare = Stream.of(
                "setpriv",
                "--reuid",
                NOBODY,
                "--regid",
                NOBODY,
                "--clear-groups",
                "env",
                "--ignore-environment",
                "--chdir",
                home,
                "PATH=" + directory.resolve("programs"),
                "HOME=" + home,
                "QUERN_NO_AOT=" + (usesCaches() ? "" : "1"));
        return host.run(Stream.concat(bare, Stream.of(command)).toArray()).ok();
    }
}
