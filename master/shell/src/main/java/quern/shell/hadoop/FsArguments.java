package quern.shell.hadoop;

import java.util.List;
import java.util.Set;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** The flags and operands of one {@code hadoop fs} command. */
record FsArguments(Set<String> flags, List<String> operands) {
    /** {@code synopsis} lists the flags that it may have, and is shown if the words do not fit. */
    static FsArguments parse(List<String> words, String synopsis, int leastOperands) {
        Set<String> known = Set.copyOf(List.of(synopsis.split("[\\[\\]| ]+", -1)));
        List<String> flags = words.stream()
                .takeWhile(word -> word.startsWith("-") && word.length() > 1)
                .toList();
        for (String flag : flags) {
            if (!known.contains(flag)) {
                throw new QuernException(
                        ErrorCode.USAGE, "The flag " + flag + " is not supported. Usage: hadoop fs " + synopsis);
            }
        }
        if (words.size() - flags.size() < leastOperands) {
            throw new QuernException(ErrorCode.USAGE, "A path is missing. Usage: hadoop fs " + synopsis);
        }
        return new FsArguments(Set.copyOf(flags), words.subList(flags.size(), words.size()));
    }

    boolean has(String flag) {
        return flags.contains(flag);
    }

    /** The operands as paths in the store. With none, the user's home. */
    List<String> paths() {
        return (operands.isEmpty() ? List.of(".") : operands)
                .stream().map(Location::inStore).toList();
    }

    /** All operands but the last; a single one is a source too. */
    List<String> sources() {
        return operands.subList(0, Math.max(1, operands.size() - 1));
    }

    String target() {
        return operands.size() > 1 ? operands.getLast() : ".";
    }
}
