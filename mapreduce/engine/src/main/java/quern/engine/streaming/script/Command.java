package quern.engine.streaming.script;

import java.util.List;
import java.util.Map;

/**
 * How to run a script.
 *
 * @param role what messages call it, such as "mapper"
 * @param text the command as the user typed it
 * @param words the program and its arguments
 * @param environment added to the runner's own
 */
public record Command(String role, String text, List<String> words, Map<String, String> environment, Manners manners) {
    /**
     * How a script's doings are understood.
     *
     * @param carriageReturnEndsLine if not, a CR that it prints is a byte like any other
     * @param anyStatusSucceeds whether its exit status is ignored, as long as it could be started
     * @param reportPrefix what starts a line of standard error that is meant for the engine
     */
    public record Manners(boolean carriageReturnEndsLine, boolean anyStatusSucceeds, String reportPrefix) {
        public static final Manners USUAL = new Manners(false, false, "reporter:");
    }

    /** The start of a sentence about it. */
    String subject() {
        return "The " + role + " (" + text + ")";
    }
}
