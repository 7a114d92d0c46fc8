package quern.engine.streaming.hadoop;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import quern.api.Bytes;
import quern.engine.streaming.Fields;

/**
 * A part of a key, written {@code -kFIELD[.BYTE][nr][,FIELD[.BYTE][nr]]} as for {@code sort}. All count from 1.
 *
 * @param lastField 0 for the end of the key
 * @param lastByte 0 for the end of the field
 */
record KeySpec(int firstField, int firstByte, int lastField, int lastByte, boolean numeric, boolean reversed) {
    private static final Pattern SYNTAX =
            Pattern.compile("-k([1-9]\\d{0,5})(?:\\.([1-9]\\d{0,5}))?[nr]*(?:,(\\d{1,6})(?:\\.(\\d{1,6}))?[nr]*)?");

    /** Like Hadoop, it passes over words that it does not know, {@code -rn} among them. */
    static List<KeySpec> parse(Configuration conf, Property property) {
        if (conf.get(property).isEmpty()) {
            return List.of();
        }
        List<String> words =
                List.of(conf.get(property).replaceAll("-k\\s+", "-k").split("\\s+", -1));
        String everywhere =
                words.stream().filter(Set.of("-n", "-r", "-nr")::contains).collect(Collectors.joining());
        List<String> specs =
                words.stream().filter(word -> word.startsWith("-k")).toList();
        List<KeySpec> parsed = new ArrayList<>();
        for (String word : specs.isEmpty() ? List.of("-k1") : specs) {
            Matcher spec = SYNTAX.matcher(word);
            if (!spec.matches()) {
                throw new IllegalArgumentException(property.key() + " holds '" + word
                        + "', which is not of the form -kFIELD[.BYTE][nr][,FIELD[.BYTE][nr]].");
            }
            String flags = word.contains("n") || word.contains("r") ? word : everywhere;
            parsed.add(new KeySpec(
                    group(spec, 1, 1),
                    group(spec, 2, 1),
                    group(spec, 3, 0),
                    group(spec, 4, 0),
                    flags.contains("n"),
                    flags.contains("r")));
        }
        return parsed;
    }

    private static int group(Matcher spec, int number, int fallback) {
        String digits = spec.group(number);
        return digits == null ? fallback : Integer.parseInt(digits);
    }

    /** Where the part starts, or -1 if the key ends before it. */
    int start(Bytes key, Fields fields) {
        int field = fields.startOf(key, firstField);
        return field >= 0 && field + firstByte <= key.length() ? field + firstByte - 1 : -1;
    }

    /** Where the part ends. A position may lie past its field's end, or before the start. */
    int end(Bytes key, Fields fields) {
        int field = lastField == 0 ? -1 : fields.startOf(key, lastField);
        if (field < 0) {
            return key.length();
        }
        return lastByte == 0 ? fields.endOf(key, lastField) : Math.min(field + lastByte, key.length());
    }
}
