package quern.engine.streaming.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Counter;
import quern.api.TaskContext;

/** Reads a script's standard error. Reports become counters, and the rest goes to the attempt's log. */
final class ErrorReader {
    private static final int BLOCK_BYTES = 8 << 10;
    private static final int TAIL_LINES = 20;
    private static final int TAIL_LINE_CHARS = 500;

    private final TaskContext task;
    private final Matcher counterReport;
    private final String statusReport;
    private final Deque<String> tail = new ArrayDeque<>();
    private final BytesBuilder toLog = new BytesBuilder();

    ErrorReader(TaskContext task, String reportPrefix) {
        this.task = task;
        this.counterReport = Pattern.compile(
                        Pattern.quote(reportPrefix) + "counter:\\s*([^,]+),([^,]+),([-+]?\\d{1,18})\\s*")
                .matcher("");
        this.statusReport = reportPrefix + "status:";
    }

    void readAll(InputStream errors) throws IOException {
        LineCutter lines = new LineCutter(false, this::take);
        byte[] block = new byte[BLOCK_BYTES];
        for (int length = errors.read(block); length >= 0; length = errors.read(block)) {
            task.keepAlive();
            lines.cut(block, length);
            if (lines.unfinishedBytes() >= BLOCK_BYTES) {
                lines.flush();
            }
            writeLog();
        }
        lines.flush();
        writeLog();
    }

    /** The last lines that were not reports. Ask once {@link #readAll} is over. */
    String tail() {
        return String.join("\n", tail);
    }

    private void take(Bytes line) {
        String text = new String(line.array(), line.offset(), line.length(), UTF_8);
        if (counterReport.reset(text).matches()) {
            Counter counter = task.counter(counterReport.group(1) + "." + counterReport.group(2));
            // A mapper and its combiner run at once, and may count the same thing.
            synchronized (counter) {
                counter.add(Long.parseLong(counterReport.group(3)));
            }
            return;
        }
        toLog.append(line).appendByte('\n');
        if (!text.startsWith(statusReport)) {
            if (tail.size() == TAIL_LINES) {
                tail.removeFirst();
            }
            tail.addLast(text.length() <= TAIL_LINE_CHARS ? text : text.substring(0, TAIL_LINE_CHARS) + "...");
        }
    }

    private void writeLog() {
        System.err.write(toLog.view().array(), 0, toLog.length());
        toLog.clear();
    }
}
