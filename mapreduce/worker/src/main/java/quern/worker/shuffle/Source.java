package quern.worker.shuffle;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import quern.common.job.AttemptId;
import quern.common.rpc.Address;

/** What a reduce still wants from one node, and how that node has been answering. */
final class Source {
    private static final int MAX_CALLS = 4;
    private static final int MAX_BATCH = 512;
    private static final int QUIET_FAILURES = 2;
    private static final long MAX_PAUSE_MILLIS = 1000;

    /** A slice of a transfer. Only the first of each is wanted until its answer tells the segment's size. */
    record Want(Transfer transfer, long offset) {
        FetchSegments.Slice slice() {
            return new FetchSegments.Slice(transfer.output(), offset);
        }
    }

    private final Address address;
    private final Deque<Want> wanted = new ArrayDeque<>();
    private int batchSize = 16;
    private int calls;
    private int failures;
    private boolean resting;

    Source(Address address) {
        this.address = address;
    }

    Address address() {
        return address;
    }

    void add(Transfer transfer) {
        wanted.addLast(new Want(transfer, 0));
    }

    /** Puts the rest of a large segment first, so that the node reads its file in order. */
    void addRest(Transfer transfer, long segmentBytes) {
        for (long slice = (segmentBytes - 1) / FetchSegments.SLICE_BYTES; slice > 0; slice--) {
            wanted.addFirst(new Want(transfer, slice * FetchSegments.SLICE_BYTES));
        }
    }

    /** Begins a call with what this returns, unless that is nothing. A failing node gets one call at a time. */
    List<Want> nextCall() {
        List<Want> batch = new ArrayList<>();
        if (resting || calls >= (failures == 0 ? MAX_CALLS : 1)) {
            return batch;
        }
        while (!wanted.isEmpty() && batch.size() < batchSize) {
            Want want = wanted.removeFirst();
            if (!want.transfer().isAbandoned()) {
                batch.add(want);
                if (want.offset() > 0) {
                    break;
                }
            }
        }
        calls += batch.isEmpty() ? 0 : 1;
        return batch;
    }

    /** Ends a call, sizing the next batch by how much of this one fitted in a reply. */
    void answered(List<Want> batch, int count) {
        calls--;
        failures = 0;
        batch.subList(count, batch.size()).reversed().forEach(wanted::addFirst);
        if (count < batch.size()) {
            batchSize = count;
        } else if (count == batchSize) {
            batchSize = Math.min(2 * batchSize, MAX_BATCH);
        }
    }

    /** Ends a call. Returns how long to rest, unless a call that failed with this one has begun the rest. */
    Optional<Duration> failed(List<Want> batch) {
        calls--;
        batch.reversed().forEach(wanted::addFirst);
        if (resting) {
            return Optional.empty();
        }
        resting = true;
        failures++;
        return Optional.of(Duration.ofMillis(Math.min(25L << Math.min(failures, 16), MAX_PAUSE_MILLIS)));
    }

    void rested() {
        resting = false;
    }

    boolean keepsFailing() {
        return failures > QUIET_FAILURES;
    }

    List<AttemptId> wantedOutputs() {
        return wanted.stream()
                .map(Want::transfer)
                .filter(transfer -> !transfer.isAbandoned())
                .map(Transfer::output)
                .distinct()
                .toList();
    }
}
