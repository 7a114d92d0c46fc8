package quern.api;

import java.io.IOException;
import java.util.List;

/**
 * Files, and how to read records from them. A path may be a file, a directory or a glob.
 *
 * @param <T> the records
 */
public record Input<T>(List<String> paths, InputFormat<T> format) {
    public Input {
        paths = List.copyOf(paths);
        if (paths.isEmpty()) {
            throw new IllegalArgumentException("An input needs at least one path.");
        }
    }

    /**
     * Lines as bytes, without their endings: LF, CRLF or a lone CR. A byte order mark is dropped. Files named
     * {@code .gz}, {@code .zst} or {@code .bz2} are decompressed.
     */
    public static Input<Bytes> lines(List<String> paths) {
        return new Input<>(paths, part -> part.forEachLine(part::emit));
    }

    public static Input<Bytes> lines(String... paths) {
        return lines(List.of(paths));
    }

    /** {@link #lines} as strings. One that is not valid in the job's {@code --encoding} fails the job. */
    public static Input<String> strings(List<String> paths) {
        return new Input<>(
                paths,
                part -> part.forEachLine((line, offset) -> {
                    String text;
                    try {
                        text = line.toString();
                    } catch (BadInputException e) {
                        part.reject(line, offset, String.valueOf(e.getMessage()));
                        return;
                    }
                    part.emit(text, offset);
                }));
    }

    public static Input<String> strings(String... paths) {
        return strings(List.of(paths));
    }

    /**
     * The {@link #lines} that hold a match of a regular expression. The syntax is that of {@code java.util.regex}
     * without back-references and look-around, and matching takes linear time.
     */
    public static Input<Bytes> linesMatching(String regex, List<String> paths) {
        return new Input<>(paths, new MatchingLines(regex));
    }

    public static Input<Bytes> linesMatching(String regex, String... paths) {
        return linesMatching(regex, List.of(paths));
    }

    /** The format of {@link #linesMatching}, which the engine checks at submission. */
    public record MatchingLines(String regex) implements InputFormat<Bytes> {
        @Override
        public void read(InputPart<Bytes> part) throws IOException {
            part.forEachLineMatching(regex, part::emit);
        }
    }
}
