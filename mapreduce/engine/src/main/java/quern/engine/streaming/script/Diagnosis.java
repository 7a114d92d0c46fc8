package quern.engine.streaming.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.job.TaskFailure;
import quern.common.job.TaskFailure.Blame;
import quern.engine.failure.TaskAbort;

/** Finds the plain reason why a command cannot work, from its words and the files that they name. */
final class Diagnosis {
    private static final int HEAD_BYTES = 4096;
    private static final int CANNOT_EXECUTE = 126;
    private static final int NOT_FOUND = 127;
    private static final int SIGNALLED = 128;
    private static final int LAST_SIGNAL = 64;
    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "ksh", "zsh");
    private static final Set<String> SOURCING = Set.of("source", ".");

    /** Programs whose arguments are another command. */
    private static final Set<String> WRAPPERS =
            Set.of("exec", "command", "env", "nice", "nohup", "stdbuf", "time", "timeout", "xargs");

    private static final Set<String> KEYWORDS = Set.of("if", "then", "elif", "else", "while", "until", "do");
    private static final Pattern WORD = Pattern.compile("[|;&(\\n]|[\\p{L}\\p{N}_./+=@-]+");
    private static final Pattern SCRIPT_NAME =
            Pattern.compile("[^=]+\\.(py|sh|rb|pl|js|mjs|[Rr]|awk|sed|php|lua|jl|jar)");
    private static final Pattern INTERPRETER = Pattern.compile("#!\\s*(?:\\S*/env\\s+(?:-\\S+\\s+)*)?(\\S+)");
    private static final Map<Integer, String> SIGNALS = Map.of(
            1,
            "SIGHUP",
            2,
            "SIGINT",
            4,
            "SIGILL",
            6,
            "SIGABRT",
            7,
            "SIGBUS",
            8,
            "SIGFPE",
            9,
            "SIGKILL, which the kernel sends when memory runs out",
            11,
            "SIGSEGV",
            13,
            "SIGPIPE: one part of its pipeline stopped reading what another wrote",
            15,
            "SIGTERM");

    /** A word of the command, and whether it names a program to run or a script for a shell. */
    private record Word(String text, boolean isRun, boolean isReadByShell) {
        /** The words before it go back to the start of its part of the pipeline. */
        static Word after(List<String> before, String text) {
            if (before.isEmpty()) {
                return new Word(text, true, false);
            }
            boolean followsShell = SHELLS.contains(before.getLast());
            return new Word(
                    text,
                    false,
                    before.size() == 1
                            ? followsShell || SOURCING.contains(before.getLast())
                            : followsShell && WRAPPERS.contains(before.getFirst()));
        }
    }

    private final Command command;
    private final Path directory;
    private final List<Word> words = new ArrayList<>();

    /** The words are found roughly. They only choose among messages, and must name a real file or be complained of. */
    Diagnosis(Command command, Path directory) {
        this.command = command;
        this.directory = directory;
        List<String> before = new ArrayList<>();
        for (Matcher found = WORD.matcher(command.text()); found.find(); ) {
            String text = found.group();
            if ("|;&(\n".contains(text) || (before.isEmpty() && KEYWORDS.contains(text))) {
                before.clear();
            } else if (!before.isEmpty() || !text.contains("=")) {
                words.add(Word.after(before, text));
                before.add(baseName(text));
            }
        }
    }

    /** A shell takes a CR for part of a word, and may then succeed with a wrong result. So this is asked beforehand. */
    void checkLineEnds() throws IOException {
        for (Word word : words) {
            boolean isScript = word.isReadByShell() || word.isRun();
            String line = isScript ? firstLine(word.text()) : "";
            if (line.endsWith("\r")
                    && (word.isReadByShell()
                            || line.startsWith("#!")
                            || word.text().endsWith(".sh"))) {
                throw TaskAbort.of(new TaskFailure(
                        Blame.INPUT,
                        word.text() + " has Windows line ends (CRLF), with which it cannot run as the " + command.role()
                                + ". Convert it: sed -i 's/\\r$//' " + word.text(),
                        "",
                        null));
            }
        }
    }

    /** Why the script ended with this status, given the end of its standard error. */
    TaskFailure explain(int status, String input, String errors) throws IOException {
        for (Word word : words) {
            String lack = errors.contains(word.text()) || word.isRun() ? lack(word, status, errors) : null;
            if (lack != null) {
                return new TaskFailure(Blame.CODE, command.subject() + " " + lack, errors, null);
            }
        }
        return new TaskFailure(
                Blame.CODE, command.subject() + " " + ending(status) + ". It was reading " + input + ".", errors, null);
    }

    /** Whether it is a status with which the shell says that it could not start a program. */
    static boolean meansNotRun(int status) {
        return status == NOT_FOUND || status == CANNOT_EXECUTE;
    }

    private static String ending(int status) {
        int signal = status - SIGNALLED;
        if (signal < 1 || signal > LAST_SIGNAL) {
            return "exited with status " + status;
        }
        return "ended with status " + status + ", killed by signal " + signal
                + (SIGNALS.containsKey(signal) ? " (" + SIGNALS.get(signal) + ")" : "");
    }

    /** What the word needs that is not there, if anything. */
    private @Nullable String lack(Word word, int status, String errors) throws IOException {
        String name = word.text();
        boolean failedToRun = word.isRun() && meansNotRun(status);
        if (exists(name)) {
            Matcher interpreter = INTERPRETER.matcher(firstLine(name));
            return failedToRun && interpreter.lookingAt() && !isInstalled(interpreter.group(1))
                    ? "needs the interpreter " + interpreter.group(1)
                            + ", which is not installed on this node. Install it on"
                            + " every node, or change the first line of " + name + "."
                    : null;
        }
        if (!errors.contains(name) || isInstalled(name)) {
            return null;
        }
        if (SCRIPT_NAME.matcher(name).matches() || (failedToRun && name.startsWith("./"))) {
            return exists(baseName(name))
                    ? "cannot find " + name + ". A shipped file lies in the task's directory, so call it "
                            + baseName(name) + "."
                    : "cannot find " + name
                            + ", which was not shipped with the job. Ship it with --file, or Hadoop's -files.";
        }
        return failedToRun && errors.contains(name + ": ")
                ? "needs the program " + name
                        + ", which is not installed on this node. Install it on every node, or ship it."
                : null;
    }

    private boolean isInstalled(String program) {
        String path = command.environment().getOrDefault("PATH", Objects.toString(System.getenv("PATH"), ""));
        return program.contains("/")
                ? exists(program)
                : Stream.of(path.split(":", -1)).anyMatch(place -> exists(place + "/" + program));
    }

    private boolean exists(String name) {
        return file(name).exists();
    }

    /** Unlike a {@code Path}, it can be made of any text. */
    private File file(String name) {
        return name.startsWith("/") ? new File(name) : new File(directory.toFile(), name);
    }

    private String firstLine(String name) throws IOException {
        File file = file(name);
        if (!file.isFile() || !file.canRead()) {
            return "";
        }
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(HEAD_BYTES), ISO_8859_1).split("\n", 2)[0];
        }
    }

    private static String baseName(String name) {
        return name.substring(name.lastIndexOf('/') + 1);
    }
}
