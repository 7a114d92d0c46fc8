package quern.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.patiently;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import quern.harness.Quern;
import quern.harness.Result;

/**
 * A user who changes and reads files in a directory of their own, and knows what must be in it.
 *
 * <p>A command that succeeded has happened. One that failed has happened wholly or not at all, and the client looks
 * to see which. All clients also append numbered lines to one shared file.
 */
final class ModelClient {
    static final String SHARED_LOG = "/log";

    private static final int NAMES = 6;
    private static final int MAX_FILE_BYTES = 3 << 20;

    private final Quern quern;
    private final String directory;
    private final SplittableRandom random;
    private final AtomicInteger commands = new AtomicInteger();
    private final List<String> linesTried = new ArrayList<>();
    private final List<String> linesAcknowledged = new ArrayList<>();
    private Map<String, ByteBuffer> files = new HashMap<>();
    private final AtomicInteger acknowledgedChanges = new AtomicInteger();

    ModelClient(Quern quern, String directory, SplittableRandom random) {
        this.quern = quern;
        this.directory = directory;
        this.random = random;
    }

    int commands() {
        return commands.get();
    }

    int acknowledgedChanges() {
        return acknowledgedChanges.get();
    }

    void step() {
        String path = anyPath();
        String other = anyPath();
        int choice = random.nextInt(10);
        if (choice == 0) {
            appendToSharedLog();
        } else if (choice <= 2 || !files.containsKey(path)) {
            put(path);
        } else if (choice <= 4 && files.get(path).remaining() < MAX_FILE_BYTES) {
            append(path);
        } else if (choice == 5 && !files.containsKey(other)) {
            change(quern.call("mv", path, other), next -> next.put(other, next.remove(path)));
        } else if (choice == 6 && !files.containsKey(other)) {
            change(quern.call("cp", path, other), next -> next.put(other, next.get(path)));
        } else if (choice == 7) {
            change(quern.call("rm", "--purge", path), next -> next.remove(path));
        } else {
            read(path);
        }
        commands.incrementAndGet();
    }

    private String anyPath() {
        return directory + "/f" + random.nextInt(NAMES);
    }

    /** From one byte to several pieces, as likely small as large. */
    private byte[] anyBytes() {
        byte[] bytes = new byte[1 + random.nextInt(MAX_FILE_BYTES >> random.nextInt(12))];
        random.nextBytes(bytes);
        return bytes;
    }

    private void put(String path) {
        byte[] content = anyBytes();
        change(
                quern.callWithInput(content, "put", "-", path, "--force"),
                next -> next.put(path, ByteBuffer.wrap(content)));
    }

    private void append(String path) {
        byte[] more = anyBytes();
        ByteBuffer both = ByteBuffer.allocate(files.get(path).remaining() + more.length);
        both.put(files.get(path).slice()).put(more).flip();
        change(quern.callWithInput(more, "put", "-", path, "--append"), next -> next.put(path, both));
    }

    private void appendToSharedLog() {
        String line = directory + " " + linesTried.size();
        linesTried.add(line);
        if (quern.callWithInput((line + "\n").getBytes(UTF_8), "put", "-", SHARED_LOG, "--append")
                        .status()
                == 0) {
            linesAcknowledged.add(line);
        }
    }

    private void change(Result result, Consumer<Map<String, ByteBuffer>> effect) {
        Map<String, ByteBuffer> changed = new HashMap<>(files);
        effect.accept(changed);
        if (result.status() == 0) {
            files = changed;
            acknowledgedChanges.incrementAndGet();
            return;
        }
        System.out.println(result.command() + ": " + result.err());
        assertThat(result.exited(1).err()).doesNotContain("Internal error");
        Map<String, ByteBuffer> found = look();
        assertThat(found).as("after the failed %s", result.command()).isIn(files, changed);
        files = found;
    }

    /** A read may fail, but only after bytes that are right. */
    private void read(String path) {
        Result result = quern.call("cat", path);
        ByteBuffer expected = files.get(path);
        int length = result.status() == 0 ? expected.remaining() : result.bytes().length;
        assertThat(ByteBuffer.wrap(result.bytes())).as(path).isEqualTo(expected.slice(0, length));
        assertThat(result.err()).doesNotContain("does not exist", "Internal error");
    }

    /** What is in the directory, once the cluster can say. */
    private Map<String, ByteBuffer> look() {
        Map<String, ByteBuffer> found = new HashMap<>();
        for (int name = 0; name < NAMES; name++) {
            String path = directory + "/f" + name;
            Result result = patiently()
                    .until(
                            () -> quern.call("cat", path),
                            cat -> cat.status() == 0 || cat.err().contains("does not exist"));
            if (result.status() == 0) {
                found.put(path, ByteBuffer.wrap(result.bytes()));
            }
        }
        return found;
    }

    void checkEverything() {
        assertThat(look()).isEqualTo(files);
        List<String> ownLines = quern.ok("cat", SHARED_LOG).lines().stream()
                .filter(line -> line.startsWith(directory + " "))
                .toList();
        assertThat(ownLines).containsAll(linesAcknowledged).doesNotHaveDuplicates();
        assertThat(ownLines)
                .isEqualTo(linesTried.stream()
                        .filter(Set.copyOf(ownLines)::contains)
                        .toList());
    }
}
