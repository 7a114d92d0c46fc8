package quern.bench.input;

import java.io.IOException;
import java.io.OutputStream;
import quern.api.BytesBuilder;

/** The kinds of generated input. */
public enum Kind {
    TEXT,
    RECORDS,
    ACCESS,
    LINKS;

    private static final int FLUSH_BYTES = 1 << 20;

    /** Writes as many whole lines as fit in the size, so that a smaller input is the start of a larger one. */
    public void generate(long seed, long size, OutputStream out) throws IOException {
        Lines lines = lines(new Dice(seed));
        BytesBuilder buffer = new BytesBuilder();
        long room = size;
        while (true) {
            int before = buffer.length();
            lines.appendTo(buffer);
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

    private Lines lines(Dice dice) {
        return switch (this) {
            case TEXT -> new TextLines(dice);
            case RECORDS -> new RecordLines(dice);
            case ACCESS -> new AccessLines(dice);
            case LINKS -> new LinkLines(dice);
        };
    }
}
