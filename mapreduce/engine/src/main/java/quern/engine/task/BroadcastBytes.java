package quern.engine.task;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.common.job.WorkProtocol;
import quern.common.settings.Units;
import quern.engine.failure.TaskAbort;
import quern.engine.memory.Words;

/** What one task broadcasts: each record as {@code int32 length | bytes}. */
final class BroadcastBytes {
    private final BytesBuilder encoded = new BytesBuilder();
    private final byte[] length = new byte[Integer.BYTES];

    void add(Bytes record) {
        if ((long) encoded.length() + length.length + record.length() > WorkProtocol.MAX_BROADCAST_BYTES) {
            throw TaskAbort.input(
                    "A broadcast may hold " + Units.formatSize(WorkProtocol.MAX_BROADCAST_BYTES)
                            + ". Join more than that by key.",
                    null);
        }
        Words.putInt(length, 0, record.length());
        encoded.append(length, 0, length.length).append(record);
    }

    byte[] toArray() {
        return encoded.view().toArray();
    }

    static List<Bytes> decode(List<byte[]> tasks, Charset charset) {
        List<Bytes> records = new ArrayList<>();
        Bytes view = Bytes.movable(charset);
        for (byte[] task : tasks) {
            for (int at = 0; at < task.length; at += Integer.BYTES + view.length()) {
                records.add(view.moveTo(task, at + Integer.BYTES, Words.getInt(task, at))
                        .copy());
            }
        }
        return records;
    }
}
