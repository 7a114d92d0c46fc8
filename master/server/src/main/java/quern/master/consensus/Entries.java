package quern.master.consensus;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import quern.master.journal.RocksJournal;

/** Cuts a batch of any size into log entries, and puts it together again. The layout is in docs/formats.md. */
final class Entries {
    static final int MAX_PART_BYTES = 1 << 20;

    private static final int HEADER_BYTES = 1 + Long.BYTES + 2 * Integer.BYTES;

    /** Void, since no leader has term 0. Unlike an empty batch, it may come between the parts of another. */
    static final ByteString BLANK = of(0, new byte[1]).getFirst();

    private ByteString unfinished = ByteString.EMPTY;

    static List<ByteString> of(long term, byte[] batch) {
        List<ByteString> entries = new ArrayList<>();
        for (int offset = 0; offset < batch.length; offset += MAX_PART_BYTES) {
            int length = Math.min(MAX_PART_BYTES, batch.length - offset);
            entries.add(UnsafeByteOperations.unsafeWrap(ByteBuffer.allocate(HEADER_BYTES + length)
                    .put((byte) RocksJournal.VERSION)
                    .putLong(term)
                    .putInt(batch.length)
                    .putInt(offset)
                    .put(batch, offset, length)
                    .array()));
        }
        return entries;
    }

    /**
     * The batch that this entry completes, if any. An entry that reached the log in a later term than its batch was
     * computed in is void: another leader may have changed the state in between.
     */
    Optional<byte[]> add(LogEntryProto entry) {
        ByteString data = entry.getStateMachineLogEntry().getLogData();
        ByteBuffer header = data.substring(0, HEADER_BYTES).asReadOnlyByteBuffer();
        RocksJournal.checkVersion("The masters' log", header.get());
        if (header.getLong() != entry.getTerm()) {
            return Optional.empty();
        }
        int length = header.getInt();
        int offset = header.getInt();
        ByteString sofar = offset == 0 ? ByteString.EMPTY : unfinished;
        if (offset != sofar.size()) {
            return Optional.empty();
        }
        sofar = sofar.concat(data.substring(HEADER_BYTES));
        boolean whole = sofar.size() == length;
        unfinished = whole ? ByteString.EMPTY : sofar;
        return whole ? Optional.of(sofar.toByteArray()) : Optional.empty();
    }

    boolean isMidBatch() {
        return !unfinished.isEmpty();
    }
}
