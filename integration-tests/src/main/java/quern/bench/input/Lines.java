package quern.bench.input;

import java.io.IOException;
import java.io.OutputStream;
import quern.api.BytesBuilder;

/** An endless supply of lines. */
interface Lines {
    int FLUSH_BYTES = 1 << 20;

    /** Appends the next line, without its ending. */
    void appendTo(BytesBuilder out);

    /** Writes as many whole lines as fit in the size. */
    default void write(long size, OutputStream out) throws IOException {
        BytesBuilder buffer = new BytesBuilder();
        long room = size;
        while (true) {
            int before = buffer.length();
            appendTo(buffer);
            buffer.appendByte('\n');
            if (buffer.length() > room) {
                out.write(buffer.view().array(), 0, before);
                return;
            }
            if (buffer.length() >= FLUSH_BYTES) {
                out.write(buffer.view().array(), 0, buffer.length());
                room -= buffer.length();
                buffer.clear();
            }
        }
    }
}
