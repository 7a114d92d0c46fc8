package quern.master.namespace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** An absolute path with no empty, {@code .} or {@code ..} names. */
public record StorePath(List<String> names) {
    /** Linux's own limits, so that whatever is put can be got again. */
    private static final int MAX_NAME_BYTES = 255;

    private static final int MAX_PATH_BYTES = 4096;
    private static final int QUOTED_CHARS = 60;

    public static StorePath parse(String text) {
        StorePath path = parseUnlimited(text);
        if (exceeds(text, MAX_PATH_BYTES)) {
            throw invalid(text, "is longer than " + MAX_PATH_BYTES + " bytes");
        }
        for (String name : path.names) {
            if (exceeds(name, MAX_NAME_BYTES)) {
                throw invalid(name, "is a name longer than " + MAX_NAME_BYTES + " bytes");
            }
        }
        return path;
    }

    /** For patterns, which may be longer than what they match. */
    static StorePath parseUnlimited(@Nullable String text) {
        // A Java caller's null arrives as a missing field, and any other exception here would stop the master.
        if (text == null) {
            throw new QuernException(ErrorCode.INVALID, "A path cannot be null.");
        }
        if (!text.startsWith("/")) {
            throw invalid(text, "is not an absolute path: paths in the store begin with /");
        }
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            if (text.charAt(i) == 0 || Character.getType(text.codePointAt(i)) == Character.SURROGATE) {
                throw invalid(
                        text.substring(0, i), "is followed by a NUL or by broken Unicode, which no name may hold");
            }
        }
        List<String> names = new ArrayList<>();
        for (String name : text.split("/", -1)) {
            if (name.equals("..") && !names.isEmpty()) {
                names.removeLast();
            } else if (!name.isEmpty() && !name.equals(".") && !name.equals("..")) {
                names.add(name);
            }
        }
        return new StorePath(names);
    }

    private static boolean exceeds(String text, int bytes) {
        return text.length() * 3L > bytes && text.getBytes(UTF_8).length > bytes;
    }

    static QuernException invalid(String text, String problem) {
        String quoted = text.length() > QUOTED_CHARS
                ? text.substring(0, text.offsetByCodePoints(0, QUOTED_CHARS / 2)) + "..."
                : text;
        return new QuernException(ErrorCode.INVALID, "'" + quoted + "' " + problem + ".");
    }

    static String join(String directory, String name) {
        return directory.equals("/") ? "/" + name : directory + "/" + name;
    }

    public boolean isRoot() {
        return names.isEmpty();
    }

    public String name() {
        return names.getLast();
    }

    public StorePath parent() {
        return prefix(names.size() - 1);
    }

    StorePath prefix(int length) {
        return new StorePath(names.subList(0, length));
    }

    /** The rest of this path, below its first names. */
    StorePath below(int length) {
        return new StorePath(names.subList(length, names.size()));
    }

    /** Whether the other is this path or lies under it. */
    public boolean contains(StorePath other) {
        return other.names.size() >= names.size() && other.prefix(names.size()).equals(this);
    }

    @Override
    public String toString() {
        return "/" + String.join("/", names);
    }
}
