package quern.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.common.rpc.Address;
import quern.common.rpc.Secret;
import quern.harness.Cluster;
import quern.harness.Quern;
import quern.harness.Result;

class BadInputTest {
    private static final Cluster CLUSTER = Cluster.shared();

    @TempDir
    Path local;

    @BeforeAll
    static void storeFiles() {
        CLUSTER.put("/bad/in/file", "some words\n");
        CLUSTER.put("/bad/taken/file", "precious\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            run wordcount /bad/missing /bad/out                  | 1 | /bad/missing
            run wordcount /bad/*.csv /bad/out                    | 1 | /bad/*.csv
            run wordcount /bad/in /bad/taken                     | 1 | --force
            run wordcount /bad/taken/file /bad/taken --force     | 1 | /bad/taken
            run wordcount bad/in /bad/out                        | 1 | bad/in
            run wordcuont /bad/in /bad/out                       | 2 | Did you mean 'wordcount'?
            run wordcount /bad/in /bad/out --reducer 2           | 2 | Did you mean '--reducers'?
            run wordcount /bad/in /bad/out --reducers 0          | 2 | --reducers: '0' is not
            run wordcount /bad/in /bad/out --split-size big      | 2 | 'big' is not a size
            run wordcount /bad/in /bad/out --encoding klingon    | 2 | no encoding 'klingon'
            run wordcount /bad/in /bad/out --pattern x           | 2 | wordcount has no option --pattern
            run wordcount /bad/in /bad/out --file /no/such/file  | 1 | /no/such/file does not exist
            run wordcount /bad/in                                | 2 | IN... OUT
            run grep /bad/in /bad/out                            | 2 | grep needs --pattern
            run --jar /no/such.jar Job /bad/in /bad/out          | 1 | /no/such.jar does not exist
            stauts                                               | 2 | Did you mean 'status'?
            cluster begin                                        | 2 | 'cluster start' or 'cluster stop'
            cluster start --set replica=2                        | 2 | no setting 'replica'
            cluster start --nodes 2                              | 1 | has 3 nodes
            status now                                           | 2 | 'now' is one argument too many
            put /no/such/file /bad/out                           | 1 | /no/such/file does not exist
            put - /bad/                                          | 2 | Standard input has no name
            put - /bad/in/file/below                             | 1 | /bad/in/file
            put - /bad/out --chunk-size 1GiB                     | 2 | 64MiB
            cat /bad/in/file /bad/missing                        | 1 | /bad/missing does not exist
            rm /bad/in/file /bad/*.csv                           | 1 | Nothing matches /bad/*.csv
            mv /bad/in /bad/in/below                             | 1 | /bad/in
            job 123456                                           | 1 | 123456
            drain nobody                                         | 1 | nobody
            """)
    void isExplainedAndChangesNothing(String line, int status, String explanation) {
        Result result = CLUSTER.call((Object[]) line.split(" "));

        assertPlain(result.exited(status), explanation);
        assertThat(CLUSTER.ok("ls", "-R", "/bad").lines())
                .containsExactly("/bad/in", "/bad/in/file", "/bad/taken", "/bad/taken/file");
    }

    @Test
    void aMalformedPatternIsRefusedBeforeAnyTaskRuns() {
        Result result = CLUSTER.call("run", "grep", "--pattern", "(unclosed", "/bad/in", "/bad/out");

        assertThat(result.status()).isNotZero();
        assertPlain(result, "(unclosed");
    }

    @Test
    void withNoClusterTheCommandSaysHowToStartOne() throws IOException {
        Quern quern = new Quern(local);
        assertPlain(quern.exec("ls", "/").exited(1), "quern cluster start");

        try (ServerSocket closed = listen()) {
            quern.home().makeCurrent(List.of(Address.loopback(closed.getLocalPort())), Secret.generate());
        }
        assertPlain(quern.call("ls", "/").exited(1), "quern cluster start");
    }

    @Test
    void aPortInUseIsNamed() throws IOException {
        try (ServerSocket taken = listen()) {
            Address address = Address.loopback(taken.getLocalPort());

            assertPlain(
                    new Quern(local)
                            .exec("master", "--dir", local.resolve("master"), "--listen", address)
                            .exited(1),
                    "Cannot listen on " + address);
        }
    }

    @Test
    void aDirectoryThatAnotherProcessHoldsIsLeftAlone() {
        Path disk = CLUSTER.nodes().getFirst().directory().resolve("disk1");
        Result master = CLUSTER.exec(
                "master",
                "--dir",
                CLUSTER.master().directory(),
                "--secret-file",
                CLUSTER.home().secretFile(),
                "--listen",
                "127.0.0.1:0");
        Result node =
                CLUSTER.exec("node", "--master", CLUSTER.master().address(), "--dir", disk, "--listen", "127.0.0.1:0");

        assertPlain(master.exited(1), "is in use by another Quern process");
        assertPlain(node.exited(1), disk + " is in use by another Quern process");
        assertThat(CLUSTER.ok("cat", "/bad/taken").out()).isEqualTo("precious\n");
    }

    @Test
    void onlyTheRightSecretConnects() throws IOException {
        Quern laptop = new Quern(local.resolve("home"));
        Address master = CLUSTER.master().address();
        Path wrong = local.resolve("wrong");
        Secret.generate().write(wrong);

        assertPlain(laptop.call("connect", master, "--secret-file", wrong).exited(1), "secret");
        assertThat(laptop.home().hasCluster()).isFalse();
        Result node = laptop.exec(
                "node",
                "--master",
                master,
                "--secret-file",
                wrong,
                "--dir",
                local.resolve("disk"),
                "--listen",
                "127.0.0.1:0");
        assertThat(node.exited(1).err()).contains("another cluster's secret");
        assertThat(CLUSTER.status().nodes()).hasSize(3);

        laptop.ok("connect", master, "--secret-file", CLUSTER.home().secretFile());
        assertThat(laptop.ok("cat", "/bad/taken").out()).isEqualTo("precious\n");
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(laptop.home().secretFile())))
                .isEqualTo("rw-------");

        Secret.generate().write(laptop.home().secretFile());
        assertPlain(laptop.call("cat", "/bad/taken").exited(1), "secret");
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private static void assertPlain(Result result, String explanation) {
        assertThat(result.out()).isEmpty();
        assertThat(result.err())
                .hasLineCount(1)
                .startsWith("quern: ")
                .contains(explanation)
                .doesNotContain("Exception");
    }
}
