package quern.engine.table;

import quern.api.BadInputException;
import quern.api.Bytes;
import quern.engine.text.Utf8;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** Parses lines of JSON Lines, which is always UTF-8. */
final class JsonObjects {
    private static final int MAX_DEPTH = 500;
    private static final int MAX_NUMBER_CHARS = 1000;
    private static final int MAX_KEY_BYTES = 50_000;

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            // The default pool is one queue, for which all slots would contend at every line.
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNumberLength(MAX_NUMBER_CHARS)
                    .maxNameLength(MAX_KEY_BYTES)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Takes a key, with the parser on the first token of its value. */
    @FunctionalInterface
    interface Members {
        void accept(String key, JsonParser value);
    }

    private final Utf8 utf8 = new Utf8();

    /**
     * Gives each member of the line's object. Returns false for a blank line.
     *
     * @throws BadInputException if the line is anything but one object
     */
    boolean parse(Bytes line, Members members) {
        if (!utf8.isValid(line)) {
            throw new BadInputException("The line is not valid UTF-8, which JSON must be.");
        }
        try (JsonParser parser =
                JSON.createParser(ObjectReadContext.empty(), line.array(), line.offset(), line.length())) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                return false;
            }
            if (first != JsonToken.START_OBJECT) {
                throw new BadInputException("Each line of JSON Lines must hold one object."
                        + (first == JsonToken.START_ARRAY ? " Convert an array of them with jq -c '.[]'." : ""));
            }
            for (String key; (key = parser.nextName()) != null; parser.skipChildren()) {
                parser.nextToken();
                members.accept(key, parser);
            }
            if (parser.nextToken() != null) {
                throw new BadInputException("The line goes on after its JSON object.");
            }
            return true;
        } catch (StreamConstraintsException e) {
            throw new BadInputException("JSON may nest " + MAX_DEPTH + " deep, with numbers of " + MAX_NUMBER_CHARS
                    + " digits and keys of " + MAX_KEY_BYTES + " bytes. The line exceeds one of these.");
        } catch (JacksonException e) {
            // What follows in brackets is advice for Jackson's callers.
            String problem = e.getOriginalMessage()
                    .split(" \\((start marker|not recognized|for \\w+ starting)|: enable `", 2)[0];
            throw new BadInputException("The line is not a whole JSON object: " + problem + ".");
        }
    }
}
