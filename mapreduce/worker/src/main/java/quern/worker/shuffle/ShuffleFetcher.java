package quern.worker.shuffle;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import quern.common.cluster.MasterClient;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Address;
import quern.common.rpc.Lanes;
import quern.common.rpc.Reply;
import quern.engine.shuffle.MapOutputFile;
import quern.engine.shuffle.Segment;
import quern.engine.shuffle.ShuffleInbox;
import quern.worker.disk.WorkDirectories;

/**
 * Collects one reduce's partition from every map output. The attempt's own thread runs it as an event loop: it
 * learns places from the master as maps finish, and keeps a bounded number of calls open to the nodes that hold them.
 *
 * <p>It never gives up on an output. It tells the master of trouble, and the master either names another place or
 * stops the attempt.
 */
public final class ShuffleFetcher {
    /** The most that fetched bytes occupy on their way to the inbox. */
    public static final int MAX_BUFFERED_BYTES = 8 * FetchSegments.SLICE_BYTES;

    private static final int MAX_CALLS = MAX_BUFFERED_BYTES / FetchSegments.SLICE_BYTES;
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration MASTER_PAUSE = Duration.ofMillis(100);
    private static final Duration REMINDER_PAUSE = Duration.ofSeconds(2);

    /** Hears what share of the segments has arrived, and how many bytes. What it throws stops the fetch. */
    public interface Listener {
        void fetched(double fraction, long bytes);
    }

    private record Task(int stage, int number) {
        static Task of(AttemptId attempt) {
            return new Task(attempt.stage(), attempt.task());
        }
    }

    private interface Event {
        void run() throws IOException;
    }

    private final MasterClient master;
    private final String ownNode;
    private final WorkDirectories directories;
    private final AttemptId reducer;
    private final ShuffleInbox inbox;

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Map<Task, Transfer> transfers = new HashMap<>();
    private final Map<Address, Source> sources = new HashMap<>();
    private final Deque<Source> turns = new ArrayDeque<>();
    private final IdentityHashMap<FetchSegments, CompletableFuture<Reply<List<Long>>>> calls = new IdentityHashMap<>();
    private int missing;
    private long bytes;

    public ShuffleFetcher(
            MasterClient master, String ownNode, WorkDirectories directories, AttemptId reducer, ShuffleInbox inbox) {
        this.master = master;
        this.ownNode = ownNode;
        this.directories = directories;
        this.reducer = reducer;
        this.inbox = inbox;
    }

    /** Returns once the inbox has a segment from that many tasks. An interrupt stops it. */
    public void fetch(int tasks, Listener progress) throws IOException {
        missing = tasks;
        progress.fetched(tasks == 0 ? 1 : 0, 0);
        awaitOutputs("");
        try {
            while (missing > 0) {
                events.take().run();
                startCalls();
                progress.fetched(1 - (double) missing / tasks, bytes);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Stopped while fetching map output.");
        } finally {
            calls.values().forEach(Reply::discard);
        }
    }

    private void awaitOutputs(String cursor) {
        if (missing > 0) {
            master.sendOnce(new WorkProtocol.AwaitOutputs(reducer, cursor)).whenComplete((outputs, failure) -> {
                if (failure == null) {
                    events.add(() -> learn(outputs));
                } else {
                    after(MASTER_PAUSE, () -> awaitOutputs(cursor));
                }
            });
        }
    }

    private void learn(WorkProtocol.Outputs outputs) {
        for (WorkProtocol.OutputLocation location : outputs.locations()) {
            AttemptId output = location.attempt();
            Task task = Task.of(output);
            Transfer earlier = transfers.get(task);
            if (earlier != null) {
                if (earlier.isComplete() || (earlier.output().equals(output) && !earlier.isAbandoned())) {
                    continue;
                }
                earlier.abandon();
            }
            Transfer transfer = new Transfer(output);
            transfers.put(task, transfer);
            if (location.node().id().equals(ownNode)) {
                takeInPlace(transfer);
            } else {
                sources.computeIfAbsent(location.node().address(), this::newSource)
                        .add(transfer);
            }
        }
        awaitOutputs(outputs.cursor());
    }

    private Source newSource(Address address) {
        Source source = new Source(address);
        // Reduces all hear of the nodes in the same order, and should not all call the same one first.
        if (ThreadLocalRandom.current().nextBoolean()) {
            turns.addFirst(source);
        } else {
            turns.addLast(source);
        }
        return source;
    }

    private void takeInPlace(Transfer transfer) {
        Path path = directories.findOutput(transfer.output()).orElse(null);
        if (path == null) {
            reportGone(List.of(transfer));
            return;
        }
        try (FileChannel file = FileChannel.open(path)) {
            Segment segment = MapOutputFile.segment(file, reducer.task());
            inbox.addLocal(transfer.output(), path, segment);
            bytes += segment.bytes();
            transfer.completeInPlace();
            missing--;
        } catch (IOException | QuernException e) {
            if (!Thread.currentThread().isInterrupted()) {
                reportGone(List.of(transfer));
            }
        }
    }

    /** Gives the nodes a call each in turn, until the window is full or none can take one. */
    private void startCalls() {
        for (int passed = 0; passed < turns.size() && calls.size() < MAX_CALLS; ) {
            Source source = turns.removeFirst();
            turns.addLast(source);
            List<Source.Want> batch = source.nextCall();
            if (batch.isEmpty()) {
                passed++;
            } else {
                passed = 0;
                call(source, batch);
            }
        }
    }

    private void call(Source source, List<Source.Want> batch) {
        FetchSegments request = new FetchSegments(
                reducer.task(), batch.stream().map(Source.Want::slice).toList());
        long startNanos = System.nanoTime();
        var call = master.network()
                .connection(source.address(), Lanes.shuffle(reducer.task()))
                .exchange(request, Unpooled.EMPTY_BUFFER, CALL_TIMEOUT);
        calls.put(request, call);
        call.whenComplete((reply, failure) -> events.add(() -> {
            calls.remove(request);
            if (failure == null) {
                receive(source, batch, reply);
            } else {
                retry(source, batch, System.nanoTime() - startNanos > CALL_TIMEOUT.toNanos() / 4);
            }
        }));
    }

    private void receive(Source source, List<Source.Want> batch, Reply<List<Long>> reply) throws IOException {
        List<Transfer> gone = new ArrayList<>();
        try (reply) {
            source.answered(batch, reply.value().size());
            for (int i = 0; i < reply.value().size(); i++) {
                Source.Want want = batch.get(i);
                Transfer transfer = want.transfer();
                long segmentBytes = reply.value().get(i);
                ByteBuf slice = reply.payload().readSlice(want.slice().length(segmentBytes));
                if (transfer.isAbandoned()) {
                    continue;
                }
                if (segmentBytes == FetchSegments.MISSING) {
                    gone.add(transfer);
                    continue;
                }
                bytes += slice.readableBytes();
                transfer.accept(inbox, segmentBytes, want.offset(), slice);
                if (transfer.isComplete()) {
                    missing--;
                } else if (want.offset() == 0) {
                    source.addRest(transfer, segmentBytes);
                }
            }
        }
        reportGone(gone);
    }

    /** A call that failed slowly is reported at once: trying again in silence would cost as long again. */
    private void retry(Source source, List<Source.Want> batch, boolean slow) {
        source.failed(batch).ifPresent(pause -> {
            after(pause, source::rested);
            List<AttemptId> outputs = slow || source.keepsFailing() ? source.wantedOutputs() : List.of();
            if (!outputs.isEmpty()) {
                master.sendOnce(new WorkProtocol.ReportFetchFailure(reducer, outputs, false));
            }
        });
    }

    /** Says it again until the outputs have new places: a master that has just restarted may not be listening yet. */
    private void reportGone(List<Transfer> gone) {
        gone.forEach(Transfer::abandon);
        List<Transfer> unreplaced = gone.stream()
                .filter(transfer -> transfer.equals(transfers.get(Task.of(transfer.output()))))
                .toList();
        if (!unreplaced.isEmpty()) {
            List<AttemptId> outputs = unreplaced.stream().map(Transfer::output).toList();
            master.sendOnce(new WorkProtocol.ReportFetchFailure(reducer, outputs, true));
            after(REMINDER_PAUSE, () -> reportGone(unreplaced));
        }
    }

    private void after(Duration pause, Event event) {
        CompletableFuture.delayedExecutor(pause.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> events.add(event));
    }
}
