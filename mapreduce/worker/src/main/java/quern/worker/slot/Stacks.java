package quern.worker.slot;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Tells users where their code stands, from outside its thread. */
public final class Stacks {
    private static final int MAX_FRAMES = 40;

    private Stacks() {}

    /** The frames that led a thread into {@code System.exit}, if that is where it is. */
    public static Optional<String> ofExit(StackTraceElement[] stack) {
        List<StackTraceElement> frames = Arrays.stream(stack)
                .dropWhile(frame -> !(frame.getClassName().equals(Runtime.class.getName())
                        && frame.getMethodName().equals("exit")))
                .toList();
        return frames.isEmpty() ? Optional.empty() : Optional.of(format(frames));
    }

    /** The frames above the slot's own. */
    static String format(List<StackTraceElement> frames) {
        return frames.stream()
                .takeWhile(frame -> !frame.getClassName().equals(RunningAttempt.class.getName()))
                .limit(MAX_FRAMES)
                .map(frame -> "\tat " + frame)
                .collect(Collectors.joining("\n"));
    }
}
