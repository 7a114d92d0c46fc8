package quern.shell.files;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.settings.Units;
import quern.shell.console.Console;
import quern.shell.console.ProgressLine;
import quern.shell.console.Words;

/** Files on their way to or from the store: copies them side by side, and shows how far they are. */
final class Transfer implements AutoCloseable {
    static final long UNKNOWN_SIZE = -1;

    /** Enough to hide the round trips of small files, and few enough to bound the buffers of large ones. */
    private static final int THREADS = 8;

    interface Copy<T> {
        void run(T item) throws IOException;
    }

    private final Console console;
    private final ProgressLine progress;
    private final long totalBytes;
    private final long startNanos = System.nanoTime();
    private final AtomicLong copiedBytes = new AtomicLong();

    Transfer(Console console, long totalBytes) {
        this.console = console;
        this.progress = console.progress();
        this.totalBytes = totalBytes;
    }

    /** Copies every item. The first failure stops the others, and is thrown once they have cleaned up. */
    <T> void forEach(List<T> items, Copy<T> copy) {
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            CompletionService<Done> copies = new ExecutorCompletionService<>(threads);
            try {
                for (T item : items) {
                    copies.submit(() -> {
                        copy.run(item);
                        return Done.DONE;
                    });
                }
                for (int left = items.size(); left > 0; left--) {
                    Futures.await(copies.take());
                }
            } catch (InterruptedException e) {
                throw QuernException.from(e);
            } finally {
                threads.shutdownNow();
            }
        }
    }

    void advance(long bytes) {
        long copied = copiedBytes.addAndGet(bytes);
        boolean known = totalBytes != UNKNOWN_SIZE;
        progress.show(known ? (double) copied / totalBytes : Double.NaN, () -> {
            long perSecond = copied * 1000 / Math.max(1, elapsedMillis());
            return Units.formatSize(copied) + (known ? " of " + Units.formatSize(totalBytes) : "") + ", "
                    + Units.formatSize(perSecond) + "/s";
        });
    }

    void finish(long files, String target) {
        progress.close();
        console.message("Copied " + Words.count(files, "file") + ", " + Units.formatSize(copiedBytes.get()) + ", to "
                + target + " in " + Words.elapsed(elapsedMillis()) + ".");
    }

    private long elapsedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    @Override
    public void close() {
        progress.close();
    }

    /** Refuses a command in which one copy would take the place of another. */
    static void requireDistinct(List<?> targets) {
        Set<Object> seen = new HashSet<>();
        for (Object target : targets) {
            if (!seen.add(target)) {
                throw new QuernException(
                        ErrorCode.INVALID,
                        "Two of the sources would both become " + target + ". Give each a name of its own.");
            }
        }
    }
}
