package quern.engine.failure;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.api.BadInputException;
import quern.common.job.TaskFailure;
import quern.common.job.TaskFailure.Blame;

/** Describes what a job's code threw, in terms of that code. */
public final class Failures {
    private static final int MAX_TRACE_LINES = 60;
    private static final int MAX_LINE_CHARS = 1000;
    private static final List<String> PLUMBING = List.of(
            "\tat quern.api.",
            "\tat quern.engine.",
            "\tat quern.worker.",
            "\tat quern.shell.",
            "\tat picocli.",
            "\t... ",
            "\tat java.base/java.lang.Thread.run",
            "\tat java.base/java.util.concurrent.ThreadPoolExecutor");

    private Failures() {}

    public static TaskFailure of(Throwable thrown, TaskFailure.@Nullable BadRecord record) {
        if (thrown instanceof BadInputException) {
            return new TaskFailure(Blame.INPUT, shorten(String.valueOf(thrown.getMessage())), "", record);
        }
        String advice = switch (thrown) {
            case OutOfMemoryError _ ->
                ". The job's code holds more than the runner's heap; keep less, or raise runner-memory.";
            case NoClassDefFoundError _ -> ". Ship the jar that holds it with --lib.";
            default -> "";
        };
        return new TaskFailure(Blame.CODE, shorten(thrown.toString()) + advice, trace(thrown), record);
    }

    /** The stack trace without Quern's own frames. */
    public static String trace(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString()
                .lines()
                .filter(line -> PLUMBING.stream().noneMatch(line::startsWith))
                .limit(MAX_TRACE_LINES)
                .map(Failures::shorten)
                .collect(Collectors.joining("\n"));
    }

    /** Lets a checked exception pass through {@code emit}, so that its trace reaches the user unwrapped. */
    @SuppressWarnings("unchecked")
    public static <E extends Exception> RuntimeException unchecked(Exception thrown) throws E {
        throw (E) thrown;
    }

    private static String shorten(String text) {
        return text.length() <= MAX_LINE_CHARS ? text : text.substring(0, MAX_LINE_CHARS) + "...";
    }
}
