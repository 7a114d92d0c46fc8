package quern.shell.hadoop;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** What a Hadoop path or URI stands for: an absolute path, on this machine or in the store. */
record Location(boolean local, String path) {
    static final String USER =
            Objects.requireNonNullElse(System.getenv("HADOOP_USER_NAME"), System.getProperty("user.name"));

    private static final Pattern URI = Pattern.compile("(?s)([A-Za-z][\\w+.-]*):(?://[^/]*|(?=/))(.*)");

    /** {@code localByDefault} says where a path without a scheme is. Any HDFS URI means the current cluster. */
    static Location of(String text, boolean localByDefault) {
        if (text.isEmpty()) {
            throw new QuernException(ErrorCode.USAGE, "A path is empty.");
        }
        Matcher uri = URI.matcher(text);
        if (!uri.matches()) {
            return resolve(localByDefault, text);
        }
        return switch (uri.group(1).toLowerCase(Locale.ROOT)) {
            case "file" -> resolve(true, uri.group(2));
            case "hdfs" -> resolve(false, uri.group(2));
            default ->
                throw new QuernException(
                        ErrorCode.USAGE, text + " is neither in the store (hdfs:) nor on this machine (file:).");
        };
    }

    static String inStore(String text) {
        return require(text, false);
    }

    static String onThisMachine(String text) {
        return require(text, true);
    }

    private static String require(String text, boolean local) {
        Location location = of(text, local);
        if (location.local != local) {
            throw new QuernException(
                    ErrorCode.USAGE, text + " must be " + (local ? "on this machine." : "in the store."));
        }
        return location.path;
    }

    private static Location resolve(boolean local, String path) {
        return new Location(
                local,
                (local
                                ? Path.of(path).toAbsolutePath()
                                : Path.of("/user", USER).resolve(path).normalize())
                        .toString());
    }
}
