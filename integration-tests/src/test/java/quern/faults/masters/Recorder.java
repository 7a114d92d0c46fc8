package quern.faults.masters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import quern.client.StoreFiles;
import quern.common.error.QuernException;
import quern.common.json.Json;
import quern.common.rpc.Futures;
import quern.faults.masters.Operation.Kind;

/**
 * Threads that race for a few names through the Java client, and write down every call. A failover must cost them
 * nothing but time, so any other failure than the model's two ends the recording.
 */
final class Recorder {
    /** Holds one file that is only appended to, so that no deletion can hide a lost or repeated change. */
    static final String LEDGER_DIRECTORY = "/ledger";

    static final String LEDGER = "entries";

    private static final List<String> DIRECTORIES = List.of("/race1", "/race2");
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final int MIXED_THREADS = 3;
    private static final Duration PAUSE = Duration.ofMillis(25);

    private final StoreFiles files;
    private final Path history;
    private final String client;
    private final AtomicLong tokens = new AtomicLong();
    private final List<Future<?>> threads = new ArrayList<>();
    private volatile boolean stopping;
    private long changes;

    Recorder(StoreFiles files, Path history, String client, long seed) {
        this.files = files;
        this.history = history;
        this.client = client;
        SplittableRandom random = new SplittableRandom(seed);
        DIRECTORIES.forEach(files::createDirectories);
        for (int i = 0; i < MIXED_THREADS; i++) {
            repeat(random.split(), false);
        }
        // Writers soon wait for a leader that is cut off. One that only reads goes on asking it.
        repeat(random.split(), true);
    }

    private void repeat(SplittableRandom random, boolean onlyReads) {
        FutureTask<?> task = new FutureTask<>(() -> {
            while (!stopping) {
                step(random, onlyReads ? Kind.READ : KINDS.get(random.nextInt(KINDS.size())));
                Futures.backOff(PAUSE);
            }
            return null;
        });
        threads.add(task);
        Thread.ofPlatform().daemon().start(task);
    }

    private void step(SplittableRandom random, Kind kind) throws IOException {
        String directory = DIRECTORIES.get(random.nextInt(DIRECTORIES.size()));
        int name = random.nextInt(NAMES.size());
        String token = client + tokens.incrementAndGet() + "\n";
        String otherName = NAMES.get((name + random.nextInt(1, NAMES.size())) % NAMES.size());
        perform(directory, kind, NAMES.get(name), kind == Kind.RENAME ? otherName : token);
        if (kind == Kind.APPEND) {
            perform(LEDGER_DIRECTORY, kind, LEDGER, token);
        }
    }

    /** Lets the threads finish their calls, and then reads every file that they raced for. */
    void stop() throws IOException {
        stopping = true;
        threads.forEach(Futures::await);
        for (String directory : DIRECTORIES) {
            for (String name : NAMES) {
                perform(directory, Kind.READ, name, "");
            }
        }
    }

    private void perform(String directory, Kind kind, String name, String argument) throws IOException {
        String path = directory + "/" + name;
        String outcome = Operation.DONE;
        long start = System.nanoTime();
        try {
            switch (kind) {
                case CREATE -> files.writeString(path, argument);
                case APPEND -> files.append(path, out -> out.write(argument.getBytes(UTF_8)));
                case RENAME -> files.rename(path, directory + "/" + argument);
                case DELETE -> files.delete(path);
                case READ -> outcome = read(path);
            }
        } catch (QuernException e) {
            outcome = switch (e.code()) {
                case NOT_FOUND -> Operation.NOT_FOUND;
                case ALREADY_EXISTS -> Operation.TAKEN;
                default -> throw e;
            };
        }
        note(new Operation(directory, kind, name, argument, outcome, start, System.nanoTime()));
    }

    private String read(String path) throws IOException {
        try (InputStream in = Channels.newInputStream(files.open(path))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private synchronized void note(Operation operation) throws IOException {
        String line = Json.MAPPER.writeValueAsString(operation) + "\n";
        Files.writeString(history, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        changes += operation.kind() != Kind.READ && operation.outcome().equals(Operation.DONE) ? 1 : 0;
    }

    /** How many changes have been acknowledged. Throws what has ended a thread, if anything has. */
    synchronized long changes() {
        threads.stream().filter(Future::isDone).forEach(Futures::await);
        return changes;
    }
}
