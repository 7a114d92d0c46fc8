package quern.shell.deploy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.shell.cli.Suggestions;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * A table of a TOML file, whose errors name their line. The parser keeps no places, so keys are looked up in the text.
 *
 * @param start the index of the line where the table begins
 */
record TomlTable(Path file, List<String> lines, int start, JsonNode node) {
    private static final int MAX_BYTES = 1 << 20;

    static TomlTable read(Path file) throws IOException {
        String text = text(file).replaceFirst("^\uFEFF", "");
        try {
            return new TomlTable(file, text.lines().toList(), 0, new TomlMapper().readTree(text));
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String place = at == null || at.getLineNr() < 1 ? "" : ", line " + at.getLineNr();
            throw new QuernException(
                    ErrorCode.INVALID, file + place + ": This is not TOML: " + e.getOriginalMessage() + ".", e);
        }
    }

    private static String text(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new QuernException(ErrorCode.INVALID, file + " is a directory, not a cluster file.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new QuernException(ErrorCode.INVALID, file + " is over 1 MiB, too large for a cluster file.");
            }
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new QuernException(ErrorCode.INVALID, file + " is not UTF-8 text. Save it as that.", e);
        }
    }

    Collection<String> keys() {
        return node.propertyNames();
    }

    void allowOnly(List<String> known) {
        for (String key : keys()) {
            if (!known.contains(key)) {
                String guess = Suggestions.didYouMean(key, known);
                throw error(
                        key,
                        "There is no key '" + key + "' here."
                                + (guess.isEmpty() ? " The keys are: " + String.join(", ", known) + "." : guess));
            }
        }
    }

    Optional<String> optional(String key) {
        return node.has(key) ? Optional.of(string(key)) : Optional.empty();
    }

    String string(String key) {
        return checkedText(key, required(key));
    }

    List<String> strings(String key) {
        JsonNode list = required(key);
        if (!list.isArray() || list.isEmpty()) {
            throw error(key, key + " must be a list of one or more strings, in square brackets.");
        }
        return list.valueStream().map(item -> checkedText(key, item)).toList();
    }

    /** A string, number or boolean, as text. */
    String scalar(String key) {
        JsonNode value = required(key);
        return value.isNumber() || value.isBoolean() ? value.asString() : checkedText(key, value);
    }

    /** A table that is absent is empty. */
    TomlTable table(String key) {
        if (node.has(key) && !node.get(key).isObject()) {
            throw error(key, key + " must be a table.");
        }
        return new TomlTable(file, lines, lineOf(key), node.path(key));
    }

    List<TomlTable> tables(String key) {
        JsonNode list = node.path(key);
        if (!list.isMissingNode() && !(list.isArray() && list.valueStream().allMatch(JsonNode::isObject))) {
            throw error(key, "Begin each " + key + " with [[" + key + "]], in double brackets.");
        }
        int[] headers = matching("^\\s*\\[\\[\\s*" + key + "\\s*]]").toArray();
        return IntStream.range(0, list.size())
                .mapToObj(i -> new TomlTable(file, lines, i < headers.length ? headers[i] : lineOf(key), list.get(i)))
                .toList();
    }

    QuernException error(String key, String cause) {
        return new QuernException(ErrorCode.INVALID, file + ", line " + (lineOf(key) + 1) + ": " + cause);
    }

    private JsonNode required(String key) {
        if (!node.has(key)) {
            throw error(key, "The key '" + key + "' is missing.");
        }
        return node.get(key);
    }

    private String checkedText(String key, JsonNode value) {
        if (!value.isString()) {
            throw error(key, key + " takes a string, in quotes.");
        }
        if (value.asString().isEmpty() || value.asString().chars().anyMatch(Character::isISOControl)) {
            throw error(key, key + " cannot be empty or hold a control character.");
        }
        return value.asString();
    }

    /** A key that is not there is missed where its table begins. */
    private int lineOf(String key) {
        if (!node.has(key)) {
            return start;
        }
        String name = "[\"']?" + Pattern.quote(key) + "[\"']?\\s*";
        // A later table may have a key of the same name as one of the top table's headers.
        IntStream header = start == 0 ? matching("^\\s*\\[+\\s*" + name + "[.\\]]") : IntStream.empty();
        return IntStream.concat(header, matching("^(\\s*\\[\\w+\\.|[^#]*[{,])?\\s*" + name + "[=.\\]]"))
                .findFirst()
                .orElse(start);
    }

    private IntStream matching(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return IntStream.range(start, lines.size())
                .filter(i -> pattern.matcher(lines.get(i)).find());
    }
}
