package quern.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.Home;
import quern.common.json.Json;
import quern.common.rpc.Address;
import quern.shell.Commands;
import quern.shell.cli.Cli;
import quern.shell.cli.Session;
import quern.shell.console.Console;
import tools.jackson.databind.JsonNode;

/** The quern command with one QUERN_HOME. Arguments are anything whose string is a word. Threads may share it. */
public class Quern {
    private final Home home;

    public Quern(Path home) {
        this.home = new Home(home);
    }

    public Home home() {
        return home;
    }

    /** The command as a process, for a caller that wants to change its directory or environment. */
    public ProcessBuilder process(Object... args) {
        List<String> command = new ArrayList<>(words(args));
        // A build that runs in the background ignores SIGINT, and its descendants would too.
        command.addAll(
                0,
                List.of(
                        "env",
                        "--default-signal=INT,HUP",
                        Installation.launcher().toString()));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("QUERN_HOME", home.directory().toString());
        return builder;
    }

    /** Starts the command as a process. */
    public Running spawn(Object... args) {
        return Running.start(process(args));
    }

    /** Runs the command as a process. */
    public Result exec(Object... args) {
        return spawn(args).finish();
    }

    /** Runs the command's code in this JVM, on a connection of its own, which takes milliseconds. */
    public Result call(Object... args) {
        return callWithInput(new byte[0], args);
    }

    public Result callWithInput(byte[] input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(Channels.newChannel(new ByteArrayInputStream(input)), out, err, false);
        try (Session session = new Session(home, console)) {
            int status = new Cli(Commands.ALL, session).execute(words(args));
            return new Result("quern " + String.join(" ", words(args)), status, out.toByteArray(), err.toString(UTF_8));
        }
    }

    /** Like {@link #call}, but the command must succeed. */
    public Result ok(Object... args) {
        return call(args).ok();
    }

    /** Stores the bytes as a file, with any of put's options. */
    public void put(String path, byte[] content, Object... options) {
        callWithInput(
                        content,
                        Stream.concat(Stream.of("put", "-", path), Stream.of(options))
                                .toArray())
                .ok();
    }

    public void put(String path, String text, Object... options) {
        put(path, text.getBytes(UTF_8), options);
    }

    /** For each of a file's chunks, the ids of the nodes that hold it. */
    public List<List<String>> holders(String path) {
        return ok("stat", path, "--json")
                .json()
                .path("chunks")
                .valueStream()
                .map(chunk -> chunk.path("nodes")
                        .valueStream()
                        .map(JsonNode::asString)
                        .toList())
                .toList();
    }

    public ClusterStatus status() {
        return Json.MAPPER.readValue(ok("status", "--json").bytes(), ClusterStatus.class);
    }

    public Address leaderAddress() {
        return status().masters().stream()
                .filter(ClusterStatus.Master::leader)
                .findFirst()
                .orElseThrow()
                .address();
    }

    /** A connection for the store and job clients, or for single messages. The caller closes it. */
    public Session session() {
        return new Session(
                home, new Console(Channels.newChannel(InputStream.nullInputStream()), System.out, System.err, false));
    }

    private static List<String> words(Object... args) {
        return Stream.of(args).map(Object::toString).toList();
    }
}
