package quern.common.error;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Quern's one exception. Its message is for users: the cause and, where there is one, the next step. */
public final class QuernException extends RuntimeException {
    private final ErrorCode code;

    public QuernException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public QuernException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** Classifies any failure, looking through the wrappers that futures and streams add. */
    public static QuernException from(Throwable failure) {
        return switch (failure) {
            case QuernException known -> known;
            case CompletionException e when e.getCause() != null -> from(e.getCause());
            case ExecutionException e when e.getCause() != null -> from(e.getCause());
            case UncheckedIOException e when e.getCause() != null -> from(e.getCause());
            case CancellationException e -> new QuernException(ErrorCode.CANCELLED, "Cancelled.", e);
            case InterruptedException _, ClosedByInterruptException _ ->
                new QuernException(ErrorCode.CANCELLED, "Interrupted.", failure);
            case FileAlreadyExistsException e ->
                new QuernException(ErrorCode.IO, "A file is in the way at " + e.getFile() + ".", e);
            case NoSuchFileException e -> new QuernException(ErrorCode.NOT_FOUND, e.getFile() + " does not exist.", e);
            case AccessDeniedException e -> new QuernException(ErrorCode.IO, e.getFile() + ": permission denied.", e);
            case IOException e -> new QuernException(ErrorCode.IO, Objects.toString(e.getMessage(), e.toString()), e);
            default -> new QuernException(ErrorCode.INTERNAL, "Internal error: " + failure, failure);
        };
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
