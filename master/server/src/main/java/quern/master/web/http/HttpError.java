package quern.master.web.http;

import static java.util.Objects.requireNonNull;

import quern.common.error.QuernException;

/** Ends a request with a status and a message for the user. */
public class HttpError extends RuntimeException {
    private final int status;

    public HttpError(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public static HttpError of(QuernException failure) {
        int status = switch (failure.code()) {
            case USAGE, INVALID -> 400;
            case NOT_FOUND -> 404;
            case ALREADY_EXISTS, STALE -> 409;
            case UNAVAILABLE, NOT_LEADER, CANCELLED -> 503;
            case NO_SPACE -> 507;
            default -> 500;
        };
        return new HttpError(status, failure.getMessage());
    }

    public int status() {
        return status;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
