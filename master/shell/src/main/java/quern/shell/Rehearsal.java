package quern.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.Home;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.shell.cli.Cli;
import quern.shell.cli.Interrupts;
import quern.shell.cli.Session;
import quern.shell.console.Console;

/**
 * Runs a master, a node and the common commands in one process, so that Java can record what they load into the cache
 * from which every later process starts. A command that is missing here still works, but starts more slowly.
 */
public final class Rehearsal {
    private static final Duration PAUSE = Duration.ofMillis(20);
    private static final String SCRIPT = """
            put text /in
            put text /tree/
            run wordcount /in /words
            run sort /in /sorted --json
            run grep --pattern 'w[a-z]+d 7' /in /matches
            stream /in /piped --mapper cat --reducer cat
            run wordcount text words --local
            cat /words
            head /in
            get /words copy
            ls -l /
            du /
            stat /in --json
            mkdir /a
            cp /in /a
            mv /a /b
            rm -r /b
            jobs
            status
            status --json
            cluster start --help
            cluster stop
            """;

    private final Home home;
    private final Path directory;

    private Rehearsal(Path directory) {
        this.directory = directory;
        this.home = new Home(directory.resolve("home"));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Main.prepareLibraries();
        Interrupts.deliverHere();
        // The launcher runs this in a directory of its own, and removes that afterwards.
        new Rehearsal(Path.of("").toAbsolutePath()).perform();
        System.exit(Cli.DONE);
    }

    private void perform() throws IOException, InterruptedException {
        Files.write(
                directory.resolve("text"),
                IntStream.range(0, 20_000).mapToObj(i -> "some word " + i).toList());
        Thread master = serve("master", "--dir", "master");
        while (master.isAlive() && !home.hasCluster()) {
            Futures.backOff(PAUSE);
        }
        // Its connections are then those of a deployed cluster, and the commands' to the master those of a local one.
        Thread node = serve("node", "--dir", "node", "--master", Address.join(home.masters()), "--set", "tls=always");
        try (Session session = session(SCRIPT)) {
            while (node.isAlive()
                    && session.master().call(new ClusterStatus.GetStatus()).nodes().stream()
                            .noneMatch(member -> member.state() == ClusterStatus.NodeState.LIVE)) {
                Futures.backOff(PAUSE);
            }
            new Cli(Commands.ALL, session).run(List.of("shell"));
        } finally {
            for (Thread server : List.of(node, master)) {
                server.interrupt();
                server.join();
            }
        }
    }

    private Thread serve(String... command) {
        List<String> args = Stream.concat(Stream.of(command), Stream.of("--listen", "127.0.0.1:0"))
                .toList();
        return Thread.ofPlatform().daemon().start(() -> new Cli(Commands.ALL, session("")).execute(args));
    }

    private Session session(String input) {
        ReadableByteChannel in = Channels.newChannel(new ByteArrayInputStream(input.getBytes(UTF_8)));
        return new Session(home, new Console(in, OutputStream.nullOutputStream(), System.err, true));
    }
}
