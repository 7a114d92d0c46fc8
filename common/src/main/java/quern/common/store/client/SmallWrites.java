package quern.common.store.client;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.store.WriteProtocol.Refusal;
import quern.common.store.WriteProtocol.Target;

/**
 * Stores the small files of many threads. Those that arrive while the senders are busy travel together, and share
 * their round trips and syncs. The master takes or refuses each on its own.
 */
final class SmallWrites {
    private static final int SENDERS = 2;
    private static final int MAX_GROUP = 128;

    private record File(Target target, byte[] content, CompletableFuture<Done> published) {}

    private final Supplier<StoreWrite> writes;

    /** Holds at most one file for each thread that waits. */
    private final Queue<File> waiting = new ConcurrentLinkedQueue<>();

    /** Threads of their own, so that one caller's interrupt fails no other's file. */
    private final Executor senders = senders();

    SmallWrites(Supplier<StoreWrite> writes) {
        this.writes = writes;
    }

    /** Returns once the file is durable and published. */
    void write(Target target, byte[] content) {
        File file = new File(target, content, new CompletableFuture<>());
        waiting.add(file);
        senders.execute(this::sendWaiting);
        Futures.await(file.published());
    }

    private void sendWaiting() {
        List<File> group = new ArrayList<>();
        for (File file = waiting.poll(); file != null; file = group.size() < MAX_GROUP ? waiting.poll() : null) {
            group.add(file);
        }
        try {
            if (!group.isEmpty()) {
                send(group)
                        .forEach((index, refusal) -> group.get(index)
                                .published()
                                .completeExceptionally(new QuernException(refusal.code(), refusal.message())));
            }
            group.forEach(file -> file.published().complete(Done.DONE));
        } catch (IOException | RuntimeException | Error e) {
            group.forEach(file -> file.published().completeExceptionally(e));
        }
    }

    private Map<Integer, Refusal> send(List<File> group) throws IOException {
        try (StoreWrite write = writes.get()) {
            write.expectSmallFiles(group.size());
            for (int index = 0; index < group.size(); index++) {
                try (OutputStream out = write.create(Integer.toString(index))) {
                    out.write(group.get(index).content());
                }
            }
            return write.publishEach(group.stream().map(File::target).toList());
        }
    }

    private static Executor senders() {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                SENDERS,
                SENDERS,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("small-writes").daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
