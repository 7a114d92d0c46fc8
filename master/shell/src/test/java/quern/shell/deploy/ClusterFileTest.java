package quern.shell.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.common.error.QuernException;
import quern.common.rpc.Address;

class ClusterFileTest {
    private static final String FILE = """
            user = "quern"
            install_dir = "/opt/quern/"

            [[master]]
            host = "a"
            dir = "/var/master"

            [[node]]
            host = "a"
            address = "fd00::1"
            dirs = ["/one", "//two"]
            settings = { slots = 9 }

            [[node]]
            host = "b"
            dirs = ["/three"]
            rack = "r2"

            [settings]
            replicas = 2
            slots = 4
            """;

    @TempDir
    Path directory;

    private ClusterFile read(String text) throws IOException {
        return ClusterFile.read(Files.writeString(directory.resolve("c.toml"), text), alias -> alias + ".example");
    }

    @Test
    void readsAFileAsEditorsSaveIt() throws IOException {
        ClusterFile file = read(FILE);
        assertThat(read("\uFEFF" + FILE.replace("\n", "\r\n"))).isEqualTo(file);
        assertThat(file.installDir()).isEqualTo("/opt/quern");
        assertThat(file.services())
                .containsExactly(
                        new Service(
                                Role.MASTER,
                                "a",
                                new Address("[fd00::1]", 7420),
                                List.of("/var/master"),
                                List.of("--set=replicas=2", "--set=slots=4")),
                        new Service(
                                Role.NODE,
                                "a",
                                new Address("[fd00::1]", 7421),
                                List.of("/one", "/two"),
                                List.of("--set=replicas=2", "--set=slots=9")),
                        new Service(
                                Role.NODE,
                                "b",
                                new Address("b.example", 7421),
                                List.of("/three"),
                                List.of("--rack=r2", "--set=replicas=2", "--set=slots=4")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            install_dir      | instal_dir       | 2  | no key 'instal_dir' here. Did you mean 'install_dir'?
            dirs = ["/three"]| dir = ["/three"] | 16 | Did you mean 'dirs'?
            [settings]       | [setings]        | 19 | Did you mean 'settings'?
            replicas = 2     | replica = 2      | 20 | Did you mean 'replicas'?
            slots = 9        | slot = 9         | 12 | Did you mean 'slots'?
            slots = 4        | slots = "many"   | 21 | Setting slots
            [[master]]       | [master]         | 4  | double brackets
            host = "b"       | # host           | 14 | 'host' is missing
            host = "b"       | host = "a"       | 15 | a has a node already
            host = "b"       | host = "-oX=y"   | 15 | not the name of a host
            host = "b"       | host = b         | 15 | not TOML
            rack = "r2"      | address="fd00::1"| 15 | a and b are both at
            rack = "r2"      | address="b:7421" | 17 | Ports are fixed
            rack = "r2"      | address="0.0.0.0"| 17 | Nobody can connect
            "fd00::1"        | "localhost"      | 15 | a is at localhost, which no other host can reach
            "r2"             | 2                | 17 | takes a string
            ["/three"]       | "/three"         | 16 | must be a list
            /three           | ~/three          | 16 | absolute path
            /three           | /x/../etc        | 16 | absolute path
            /three           | /                | 16 | absolute path
            /three           | /a\\nb           | 16 | control character
            /opt/quern/      | /opt/a:b         | 2  | colon
            """)
    void namesTheLineAndTheCause(String right, String wrong, int line, String cause) {
        assertThatThrownBy(() -> read(FILE.replace(right, wrong)))
                .isInstanceOf(QuernException.class)
                .hasMessageContaining("c.toml, line " + line + ": ")
                .hasMessageContaining(cause);
    }

    @Test
    void refusesTwoMastersAndFilesPastItsLimits() {
        assertThatThrownBy(() -> read(FILE + "[[master]]\nhost = 'b'\ndir = '/m'"))
                .hasMessageContaining("one [[master]] or three, not 2");
        assertThatThrownBy(() -> read("")).hasMessageContaining("not 0");
        assertThatThrownBy(() -> read("#".repeat(2 << 20))).hasMessageContaining("over 1 MiB");
        assertThatThrownBy(() -> read("a = " + "[".repeat(100_000))).hasMessageContaining("not TOML");
    }
}
