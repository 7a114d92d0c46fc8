package quern.faults.masters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import quern.client.QuernClient;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.Home;
import quern.common.json.Json;
import quern.common.rpc.Futures;
import quern.harness.Host;
import quern.harness.Quern;
import quern.harness.Result;

/** A JVM on a host, which the test cannot reach itself. It runs a {@link Recorder}, and commands, asked over a pipe. */
final class RemoteUser {
    private enum Order {
        COMMAND,
        COUNT_CHANGES,
        STOP_RECORDING
    }

    private record Message(Order order, List<String> words) {}

    final Host host;
    final Home home;

    private final Process process;

    RemoteUser(Host host, Home home, long seed) throws IOException {
        this.host = host;
        this.home = home;
        process = host.process(
                        Path.of(System.getProperty("java.home"), "bin/java"),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        RemoteUser.class.getName(),
                        home.directory(),
                        host.name(),
                        seed)
                .redirectError(home.directory().resolve("log").toFile())
                .start();
    }

    Result call(Object... words) {
        return ask(Order.COMMAND, Result.class, words);
    }

    Result ok(Object... words) {
        return call(words).ok();
    }

    ClusterStatus status() {
        return Json.MAPPER.readValue(ok("status", "--json", "--wait", "2m").bytes(), ClusterStatus.class);
    }

    long changes() {
        return ask(Order.COUNT_CHANGES, Long.class);
    }

    List<Operation> stopRecording() throws IOException {
        var _ = ask(Order.STOP_RECORDING, Long.class);
        return Files.readAllLines(historyIn(home)).stream()
                .map(line -> Json.MAPPER.readValue(line, Operation.class))
                .toList();
    }

    private <T> T ask(Order order, Class<T> answer, Object... words) {
        Message message =
                new Message(order, Stream.of(words).map(Object::toString).toList());
        try {
            process.outputWriter(UTF_8)
                    .append(Json.MAPPER.writeValueAsString(message))
                    .append('\n')
                    .flush();
            String line = process.inputReader(UTF_8).readLine();
            if (line == null) {
                throw new AssertionError(host + " has failed:\n"
                        + Files.readString(home.directory().resolve("log")));
            }
            return Json.MAPPER.readValue(line, answer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path historyIn(Home home) {
        return home.directory().resolve("history");
    }

    static void main(String[] args) throws IOException {
        Quern quern = new Quern(Path.of(args[0]));
        while (quern.call("status", "--wait", "1m").status() != 0
                || quern.status().nodes().size() < Group.NODES) {
            Futures.backOff(Duration.ofMillis(100));
        }
        try (QuernClient client = QuernClient.connect(quern.home().directory())) {
            Recorder recorder = new Recorder(client.files(), historyIn(quern.home()), args[1], Long.parseLong(args[2]));
            BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                Message message = Json.MAPPER.readValue(line, Message.class);
                Object answer = switch (message.order()) {
                    case COMMAND -> quern.call(message.words().toArray());
                    case COUNT_CHANGES -> recorder.changes();
                    case STOP_RECORDING -> {
                        recorder.stop();
                        yield recorder.changes();
                    }
                };
                System.out.println(Json.MAPPER.writeValueAsString(answer));
            }
        }
    }
}
