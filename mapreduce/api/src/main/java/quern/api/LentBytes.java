package quern.api;

import java.nio.charset.Charset;
import java.util.function.Consumer;

/** A view that fails once its loan has ended. Tests hand these to a job, to catch one that keeps a borrowed view. */
public final class LentBytes extends Bytes implements AutoCloseable {
    private final boolean[] ended;

    private LentBytes(Charset charset, boolean[] ended) {
        super(charset, false);
        this.ended = ended;
    }

    /** Lends the bytes until {@link #close}. */
    public static LentBytes of(Bytes bytes) {
        LentBytes lent = new LentBytes(bytes.charset(), new boolean[1]);
        lent.place(bytes.array(), bytes.offset(), bytes.length());
        return lent;
    }

    @Override
    public byte[] array() {
        checkLoan();
        return super.array();
    }

    @Override
    public int length() {
        checkLoan();
        return super.length();
    }

    @Override
    Bytes newSlice() {
        return new LentBytes(charset(), ended);
    }

    @Override
    public void forEachWord(Consumer<Bytes> action) {
        super.forEachWord(word -> {
            try (LentBytes lent = of(word)) {
                action.accept(lent);
            }
        });
    }

    @Override
    public void close() {
        ended[0] = true;
    }

    private void checkLoan() {
        if (ended[0]) {
            throw new IllegalStateException(
                    "These bytes were borrowed, and the call that lent them is over. Keep a copy() instead.");
        }
    }
}
