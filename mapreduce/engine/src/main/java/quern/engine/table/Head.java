package quern.engine.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import quern.api.Bytes;
import quern.engine.input.TextFile;

/** A file's first lines, which every part of it reads to learn what kind of table it is. */
record Head(TextFile file, List<Line> lines) {
    /** A header must start within this many bytes. */
    static final int BYTES = 64 << 10;

    private static final int MAX_LINES = 200;
    private static final Pattern JSON_NAME = Pattern.compile("(?i)\\.(json|jsonl|ndjson)(\\.(gz|zst|bz2|deflate))?$");
    private static final Pattern JSON_START =
            Pattern.compile("\\s*(\\[\\s*)?\\{\\s*(\"[^\"]*\"\\s*:|\"[^\"]*$|}|$)|\\s*\\[\\s*$");

    record Line(Bytes text, long offset) {}

    static Head of(TextFile file) throws IOException {
        List<Line> lines = new ArrayList<>();
        file.forEachLine(0, BYTES, (line, offset) -> {
            if (lines.size() < MAX_LINES && !(lines.isEmpty() && line.isEmpty())) {
                lines.add(new Line(line.copy(), offset));
            }
        });
        return new Head(file, lines);
    }

    /** The start of the first line that is not blank, or nothing. */
    String firstLine() {
        return lines.stream()
                .map(line -> line.text.preview())
                .filter(text -> !text.isBlank())
                .findFirst()
                .orElse("");
    }

    /** A job's parts have no telling name, so what a file holds counts too. */
    boolean isJson() {
        return JSON_NAME.matcher(file.path()).find()
                || JSON_START.matcher(firstLine()).lookingAt();
    }
}
