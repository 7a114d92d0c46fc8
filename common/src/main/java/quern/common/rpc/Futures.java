package quern.common.rpc;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import quern.common.error.QuernException;

/** Waiting for calls from threads that may block. */
public final class Futures {
    private Futures() {}

    /** The result, or the failure as a {@link QuernException}. An interrupt cancels the wait and stays set. */
    public static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw QuernException.from(e);
        } catch (ExecutionException | CancellationException e) {
            throw QuernException.from(e);
        }
    }

    /** Waits between two tries of something that failed. An interrupt cancels the wait and stays set. */
    public static void backOff(Duration pause) {
        await(new CompletableFuture<Done>().completeOnTimeout(Done.DONE, pause.toNanos(), TimeUnit.NANOSECONDS));
    }
}
