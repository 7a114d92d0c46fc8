package quern.shell.console;

import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Shows how far something is: a bar drawn in place on a terminal, and elsewhere a plain line now and then. */
public final class ProgressLine implements AutoCloseable {
    private static final int BAR_CELLS = 24;
    private static final long LIVE_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long PLAIN_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final String ERASE_LINE = "\r\033[K";
    // A line that wrapped could not be erased, so the terminal is told to cut it.
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final PrintStream err;
    private final boolean live;
    private long shownNanos = System.nanoTime();
    private String shown = "";
    private boolean closed;

    ProgressLine(PrintStream err, boolean live) {
        this.err = err;
        this.live = live;
    }

    /** May be called often, from any thread. The fraction is NaN when the end is unknown. */
    public synchronized void show(double fraction, Supplier<String> detail) {
        long now = System.nanoTime();
        if (closed || now - shownNanos < (live ? LIVE_INTERVAL_NANOS : PLAIN_INTERVAL_NANOS)) {
            return;
        }
        String line = gauge(fraction) + Printable.name(detail.get());
        if (!line.equals(shown)) {
            err.print(live ? ERASE_LINE + WRAP_OFF + line + WRAP_ON : line + "\n");
        }
        shown = line;
        shownNanos = now;
    }

    private String gauge(double fraction) {
        if (Double.isNaN(fraction)) {
            return "";
        }
        double bounded = Math.clamp(fraction, 0, 1);
        int cells = (int) (bounded * BAR_CELLS);
        String bar = live ? "█".repeat(cells) + "░".repeat(BAR_CELLS - cells) + " " : "";
        return bar + "%3d%%  ".formatted((int) (bounded * 100));
    }

    @Override
    public synchronized void close() {
        if (live && !closed && !shown.isEmpty()) {
            err.print(ERASE_LINE);
        }
        closed = true;
    }
}
