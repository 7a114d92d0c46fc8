package quern.shell.cli;

import java.util.List;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Arguments such as {@code SOURCE... TARGET}. Picocli cannot count them itself when options stand between them. */
public record Operands(List<String> sources, String target) {
    /** Wants at least one source, and says {@code usage} if there is none. */
    public static Operands of(List<String> words, String usage) {
        if (words.size() < 2) {
            throw new QuernException(ErrorCode.USAGE, "An argument is missing. The form is: " + usage);
        }
        return new Operands(words.subList(0, words.size() - 1), words.getLast());
    }
}
