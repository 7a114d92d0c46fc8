package quern.master.web.hdfs;

import java.util.Map;
import quern.common.error.QuernException;
import quern.master.web.http.HttpError;

/** A failure under the name of the exception that HDFS would throw. Clients go by that name. */
final class HadoopError extends HttpError {
    private static final String IO = "java.io.IOException";

    private final String javaClassName;

    private record RemoteException(String exception, String javaClassName, String message) {}

    private HadoopError(int status, String javaClassName, String message) {
        super(status, message);
        this.javaClassName = javaClassName;
    }

    static HadoopError exists(String message) {
        return new HadoopError(403, "org.apache.hadoop.fs.FileAlreadyExistsException", message);
    }

    static HadoopError parentIsFile(String parent) {
        return new HadoopError(
                403, "org.apache.hadoop.fs.ParentNotDirectoryException", parent + " is a file, not a directory.");
    }

    static HadoopError notEmpty(String message) {
        return new HadoopError(403, "org.apache.hadoop.fs.PathIsNotEmptyDirectoryException", message);
    }

    /** HDFS counts a directory as a file that was not found. */
    static HttpError notAFile(String path) {
        return new HttpError(404, path + " is a directory, not a file.");
    }

    static HadoopError pastEnd(String message) {
        return new HadoopError(403, "java.io.EOFException", message);
    }

    static HadoopError refused(String message) {
        return new HadoopError(403, IO, message);
    }

    /** The store's own failures. fsspec shows the message of no server error but 500. */
    static HttpError from(QuernException failure) {
        return switch (failure.code()) {
            case INVALID, NOT_FOUND -> HttpError.of(failure);
            case ALREADY_EXISTS -> exists(failure.getMessage().replace("--force", "overwrite=true"));
            case INTERNAL -> throw failure;
            default -> new HttpError(500, failure.getMessage());
        };
    }

    static Object bodyOf(HttpError error) {
        String name = error instanceof HadoopError named
                ? named.javaClassName
                : switch (error.status()) {
                    case 400 -> "java.lang.IllegalArgumentException";
                    case 401 -> "java.lang.SecurityException";
                    case 403 -> "org.apache.hadoop.security.AccessControlException";
                    case 404 -> "java.io.FileNotFoundException";
                    default -> IO;
                };
        return Map.of(
                "RemoteException",
                new RemoteException(name.substring(name.lastIndexOf('.') + 1), name, error.getMessage()));
    }
}
