package quern.faults.masters;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One finished call of a client. Times are of the machine's monotonic clock, which all its namespaces share.
 *
 * @param argument the text to write, or the name to rename to
 * @param outcome what a read returned, or one of the constants
 */
record Operation(String directory, Kind kind, String name, String argument, String outcome, long start, long end) {
    static final String DONE = "done";
    static final String NOT_FOUND = "not found";
    static final String TAKEN = "taken";

    enum Kind {
        CREATE,
        APPEND,
        RENAME,
        DELETE,
        READ
    }

    /** The model: what a directory holds afterwards, unless it could not have given this outcome. */
    Optional<Map<String, String>> applyTo(Map<String, String> files) {
        Map<String, String> after = new HashMap<>(files);
        String expected = switch (kind) {
            case CREATE -> after.putIfAbsent(name, argument) == null ? DONE : TAKEN;
            case APPEND -> {
                after.merge(name, argument, String::concat);
                yield DONE;
            }
            case RENAME -> {
                if (!files.containsKey(name)) {
                    yield NOT_FOUND;
                }
                if (files.containsKey(argument)) {
                    yield TAKEN;
                }
                after.put(argument, after.remove(name));
                yield DONE;
            }
            case DELETE -> after.remove(name) == null ? NOT_FOUND : DONE;
            case READ -> files.getOrDefault(name, NOT_FOUND);
        };
        return expected.equals(outcome) ? Optional.of(after) : Optional.empty();
    }
}
