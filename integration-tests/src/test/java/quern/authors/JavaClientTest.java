package quern.authors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.api.Args;
import quern.api.BadInputException;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Plan;
import quern.client.JobRequest;
import quern.client.QuernClient;
import quern.client.StoreFiles;
import quern.client.SubmittedJob;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.common.rpc.Secret;
import quern.common.store.FileStatus;
import quern.harness.Cluster;

class JavaClientTest {
    private static final Cluster CLUSTER = Cluster.shared();

    private static QuernClient quern;
    private static StoreFiles files;

    /** Travels as the directory of test classes. */
    public static final class Shout implements Job {
        @Override
        public Plan plan(Args args) {
            return Plan.read(Input.strings(args.inputs()))
                    .flatMap((line, out) -> {
                        switch (line) {
                            case "fail" -> throw new BadInputException("That will not do.");
                            case "hang" -> Thread.currentThread().join();
                            default -> out.emit(line.toUpperCase(Locale.ROOT) + args.param("mark", ""));
                        }
                        out.context().counter("shouts").increment();
                    })
                    .write(Output.text(args.output()));
        }
    }

    @BeforeAll
    static void connect() throws IOException {
        quern = QuernClient.connect(
                CLUSTER.master().address().toString(), CLUSTER.home().secretFile());
        files = quern.files();
    }

    @AfterAll
    static void close() {
        quern.close();
    }

    @Test
    void whatItWritesIsWhatItAndTheCommandRead() throws IOException {
        byte[] content = new byte[3 << 20];
        new Random(1).nextBytes(content);

        files.write("/client/bytes", out -> out.write(content, 0, 100));
        files.append("/client/bytes", out -> out.write(content, 100, content.length - 100));

        assertThat(CLUSTER.ok("cat", "/client/bytes").bytes()).isEqualTo(content);
        try (InputStream in = files.read("/client/bytes");
                SeekableByteChannel channel = files.open("/client/bytes")) {
            assertThat(in.readAllBytes()).isEqualTo(content);
            assertThat(Channels.newInputStream(channel.position(content.length - 5))
                            .readAllBytes())
                    .isEqualTo(Arrays.copyOfRange(content, content.length - 5, content.length));
        }
        assertThatThrownBy(() -> files.readString("/client/bytes")).hasMessageContaining("/client/bytes is not UTF-8");
    }

    @Test
    void smallFilesWrittenAtOnceEachSucceedOrFailAlone() throws IOException {
        Map<String, String> winners = new ConcurrentHashMap<>();
        Queue<String> refusals = new ConcurrentLinkedQueue<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
            for (int i = 0; i < 200; i++) {
                String path = "/client/many/" + i / 2;
                String text = Integer.toString(i).repeat(i % 25 == 0 ? 40_000 : i % 3);
                threads.submit(() -> {
                    try {
                        files.writeString(path, text);
                        winners.put(path, text);
                    } catch (QuernException e) {
                        refusals.add(e.getMessage());
                    }
                    files.append("/client/tally", out -> out.write('x'));
                    return null;
                });
            }
        }

        assertThat(winners).hasSize(100);
        assertThat(refusals).hasSize(100).doesNotHaveDuplicates().allMatch(text -> text.contains("already exists"));
        for (Map.Entry<String, String> winner : winners.entrySet()) {
            assertThat(files.readString(winner.getKey())).isEqualTo(winner.getValue());
        }
        assertThat(files.readString("/client/tally")).isEqualTo("x".repeat(200));
    }

    @Test
    void aWriteThatThrowsOrFindsItsPathTakenChangesNothing() throws IOException {
        files.writeString("/client/kept", "old");

        assertThatThrownBy(() -> files.writeString("/client/kept", "new")).hasMessageContaining("already exists");
        assertThatThrownBy(() -> files.replace("/client/kept", out -> {
                    try (out) {
                        out.write('x');
                        throw new IOException("The source broke.");
                    }
                }))
                .hasMessage("The source broke.");
        assertThat(files.readString("/client/kept")).isEqualTo("old");

        files.replace("/client/kept", out -> out.write('y'));
        assertThat(files.readString("/client/kept")).isEqualTo("y");
    }

    @Test
    void itListsRenamesAndDeletes() throws IOException {
        files.createDirectories("/client/tree/c");
        files.writeString("/client/tree/b", "two");
        files.writeString("/client/tree/empty", "");
        files.writeString("/client/tree/z", "one ");

        files.rename("/client/tree/z", "/client/tree/a");

        assertThat(files.list("/client/tree"))
                .map(FileStatus::path)
                .containsExactly("/client/tree/a", "/client/tree/b", "/client/tree/c", "/client/tree/empty");
        assertThat(files.glob("/client/tree/[ab]")).map(FileStatus::size).containsExactly(4L, 3L);
        assertThat(files.readString("/client/tree")).isEqualTo("one two");

        files.delete("/client/tree");
        assertThat(files.stat("/client/tree")).isEmpty();
        assertThatThrownBy(() -> files.read("/client/tree")).hasMessage("/client/tree does not exist.");
        CLUSTER.ok("restore", "/client/tree");
        assertThat(files.stat("/client/tree/b")).isPresent();
    }

    @Test
    void itRunsAJobClassAndReturnsItsCounters() throws IOException {
        JobStatus job =
                quern.submit(shout("quiet", "one\ntwo\n").param("mark", "!")).await();

        assertThat(job.counters()).containsEntry("shouts", 2L);
        assertThat(files.readString(job.output())).isEqualTo("ONE!\nTWO!\n");
    }

    @Test
    void waitingForAJobThatFailsOrIsKilledThrows() throws IOException {
        SubmittedJob failing = quern.submit(shout("failing", "fail"));
        assertThatThrownBy(failing::await)
                .isInstanceOf(QuernException.class)
                .hasMessageContainingAll("That will not do.", "/client/failing/in");

        SubmittedJob hanging = quern.submit(shout("hanging", "hang"));
        quern.job(hanging.id()).kill();
        assertThatThrownBy(hanging::await).hasMessageEndingWith("was killed.");
        assertThat(hanging.status().state()).isEqualTo(RunState.KILLED);
    }

    @Test
    void aNumberOutOfRangeIsRefused() throws IOException {
        JobRequest request = shout("negative", "x").reducers(-1);

        assertThatThrownBy(() -> quern.submit(request))
                .isInstanceOfSatisfying(
                        QuernException.class, e -> assertThat(e.code()).isIn(ErrorCode.INVALID, ErrorCode.USAGE));
    }

    @Test
    void aWrongSecretShowsAtOnce(@TempDir Path directory) throws IOException {
        Path wrong = directory.resolve("secret");
        Secret.generate().write(wrong);

        assertThatThrownBy(() -> QuernClient.connect(CLUSTER.master().address().toString(), wrong))
                .isInstanceOfSatisfying(
                        QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.REFUSED));
    }

    private static JobRequest shout(String name, String input) throws IOException {
        files.writeString("/client/" + name + "/in", input);
        return JobRequest.of(Shout.class).input("/client/" + name + "/in").output("/client/" + name + "/out");
    }
}
