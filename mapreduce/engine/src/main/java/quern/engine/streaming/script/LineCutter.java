package quern.engine.streaming.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import quern.api.Bytes;
import quern.api.BytesBuilder;

/** Cuts blocks of bytes into lines. Only a line that crosses the end of a block is copied. */
final class LineCutter {
    private final char otherEnding;
    private final Consumer<Bytes> action;
    private final Bytes block = Bytes.movable(UTF_8);
    private final Bytes line = Bytes.movable(UTF_8);
    private final BytesBuilder unfinished = new BytesBuilder();
    private boolean afterCarriageReturn;

    LineCutter(boolean carriageReturnEndsLine, Consumer<Bytes> action) {
        this.otherEnding = carriageReturnEndsLine ? '\r' : '\n';
        this.action = action;
    }

    void cut(byte[] bytes, int length) {
        block.moveTo(bytes, 0, length);
        int start = 0;
        while (start < length) {
            if (afterCarriageReturn && bytes[start] == '\n') {
                start++;
            }
            int end = block.indexOfEither('\n', otherEnding, start);
            afterCarriageReturn = end >= 0 && bytes[end] == '\r';
            if (end < 0) {
                unfinished.append(bytes, start, length - start);
                return;
            }
            if (unfinished.length() == 0) {
                action.accept(line.moveTo(bytes, start, end - start));
            } else {
                unfinished.append(bytes, start, end - start);
                flush();
            }
            start = end + 1;
        }
    }

    int unfinishedBytes() {
        return unfinished.length();
    }

    /** Takes what has no ending yet for a line. */
    void flush() {
        if (unfinished.length() > 0) {
            action.accept(unfinished.view());
            unfinished.clear();
        }
    }
}
