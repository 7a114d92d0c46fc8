package quern.master;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.cluster.MasterClient;
import quern.common.cluster.OperatorProtocol.TakeBackup;
import quern.common.rpc.Address;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.common.store.FileProtocol.Stat;

class LoneMasterTest {
    @TempDir
    Path temporary;

    @Test
    void itRunsWithoutRatisOnTheClassPath() throws IOException, InterruptedException {
        List<String> all = List.of(System.getProperty("java.class.path").split(File.pathSeparator));
        List<String> rest = all.stream().filter(jar -> !jar.contains("/ratis-")).toList();
        assertThat(rest).hasSizeLessThan(all.size());
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        String.join(File.pathSeparator, rest),
                        Lone.class.getName(),
                        temporary.toString())
                .redirectErrorStream(true)
                .start();
        String output = process.inputReader().readAllAsString();
        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output).contains("/made");
    }

    static final class Lone {
        private Lone() {}

        public static void main(String[] args) throws IOException {
            try (Network network = new Network(Secret.generate())) {
                Listener listener = network.bind(Address.loopback(0));
                Master.Place alone = new Master.Place(listener.address(), List.of(), null);
                try (Master _ = Master.start(network, Path.of(args[0]), listener, alone, Settings.DEFAULTS)) {
                    MasterClient client = new MasterClient(network, listener.address());
                    client.call(new MakeDirectory("/made"));
                    client.call(new TakeBackup());
                    System.out.println(client.call(new Stat("/made")).path());
                }
            }
        }
    }
}
