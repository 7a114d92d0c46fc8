package quern.api;

/** The input is at fault, so no retry can help. The job fails with this message and the record's place. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadInputException(String message) {
        super(message);
    }
}
