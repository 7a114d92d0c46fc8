package quern.bench.measure;

/** A system's output failed its check, so its time means nothing. */
public final class WrongOutputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WrongOutputException(String message) {
        super(message);
    }
}
