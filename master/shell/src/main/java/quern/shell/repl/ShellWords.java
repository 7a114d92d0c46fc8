package quern.shell.repl;

import java.util.ArrayList;
import java.util.List;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Splits a line into words with a Unix shell's quotes, backslashes and comments. Nothing is expanded. */
final class ShellWords {
    private static final String OPERATORS = "|<>;&";
    private static final char UNQUOTED = 0;

    private final String line;
    private int position;

    private ShellWords(String line) {
        this.line = line;
    }

    static List<String> split(String line) {
        ShellWords scanner = new ShellWords(line);
        List<String> words = new ArrayList<>();
        while (scanner.findWord()) {
            words.add(scanner.readWord());
        }
        return words;
    }

    private boolean findWord() {
        while (position < line.length() && Character.isWhitespace(line.charAt(position))) {
            position++;
        }
        return position < line.length() && line.charAt(position) != '#';
    }

    private String readWord() {
        // Taking "cat /a > b" for three paths would do harm with other commands than cat.
        if (OPERATORS.indexOf(line.charAt(position)) >= 0) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    "This shell has no '" + line.charAt(position) + "'. Quote it, or run quern from your own shell.");
        }
        StringBuilder word = new StringBuilder();
        char quote = UNQUOTED;
        while (position < line.length()) {
            char c = line.charAt(position++);
            if (quote == UNQUOTED && Character.isWhitespace(c)) {
                break;
            } else if (quote == UNQUOTED && (c == '\'' || c == '"')) {
                quote = c;
            } else if (quote != UNQUOTED && c == quote) {
                quote = UNQUOTED;
            } else if (c == '\\' && escapesNext(quote)) {
                word.append(line.charAt(position++));
            } else {
                word.append(c);
            }
        }
        if (quote != UNQUOTED) {
            throw new QuernException(ErrorCode.USAGE, "The line ends before its " + quote + " is closed.");
        }
        return word.toString();
    }

    private boolean escapesNext(char quote) {
        return position < line.length()
                && (quote == UNQUOTED || (quote == '"' && "\"\\$`".indexOf(line.charAt(position)) >= 0));
    }
}
