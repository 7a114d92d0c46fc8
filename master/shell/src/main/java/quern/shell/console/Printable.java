package quern.shell.console;

import java.util.HexFormat;

/**
 * Keeps names, records and error texts from acting on a terminal. What could move the cursor, change colours or reorder
 * a line is written as an escape, in the form that JSON has, so printed JSON keeps its meaning.
 */
public final class Printable {
    private Printable() {}

    /** For text that may have lines and tabs. */
    public static String text(String text) {
        return escape(text, true);
    }

    /** For a name, which must not pass for several lines or columns. */
    public static String name(String name) {
        return escape(name, false);
    }

    private static String escape(String text, boolean keepLayout) {
        StringBuilder printable = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean layout = c == '\n' || c == '\t';
            if ((Character.isISOControl(c) || reordersText(c)) && !(layout && keepLayout)) {
                printable.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                printable.append(c);
            }
        }
        return printable.toString();
    }

    private static boolean reordersText(char c) {
        return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
