package quern.common.store.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.store.WriteProtocol.Refusal;
import quern.common.store.WriteProtocol.Target;

/**
 * Stores the small files of many threads. Those that arrive while one group is under way make up the next, and share
 * their round trips and syncs. The master takes or refuses each on its own.
 */
final class SmallWrites {

    private record File(Target target, byte[] content, CompletableFuture<Done> published) {}

    private final ClientContext context;

    /** Holds at most one file for each thread that waits. */
    private final BlockingQueue<File> waiting = new LinkedBlockingQueue<>();

    /** A thread of its own, so that one caller's interrupt fails no other's file. */
    private final Executor sender = sender();

    SmallWrites(ClientContext context) {
        this.context = context;
    }

    /** Returns once the file is durable and published. */
    void write(Target target, byte[] content) {
        File file = new File(target, content, new CompletableFuture<>());
        waiting.add(file);
        sender.execute(this::sendWaiting);
        Futures.await(file.published());
    }

    private void sendWaiting() {
        List<File> group = new ArrayList<>();
        waiting.drainTo(group, SmallGroup.MAX_FILES);
        try {
            if (!group.isEmpty()) {
                send(group)
                        .forEach((index, refusal) -> group.get(index)
                                .published()
                                .completeExceptionally(new QuernException(refusal.code(), refusal.message())));
            }
            group.forEach(file -> file.published().complete(Done.DONE));
        } catch (RuntimeException | Error e) {
            group.forEach(file -> file.published().completeExceptionally(e));
        }
    }

    private Map<Integer, Refusal> send(List<File> group) {
        return new SmallGroup(context, group.stream().map(File::content).toList())
                .publish(group.stream().map(File::target).toList());
    }

    private static Executor sender() {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                1,
                1,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("small-writes").daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
