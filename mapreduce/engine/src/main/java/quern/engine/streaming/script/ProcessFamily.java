package quern.engine.streaming.script;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * A script's process and all that it starts, in a session of their own. A guard outside it kills them when a pipe from
 * this process closes, so they cannot outlive us however we end.
 */
final class ProcessFamily {
    /** It kills the script's group, and then each group that was made in its session, as {@code timeout} makes one. */
    private static final String GUARD = """
            echo
            read -r _
            kill -KILL -- "-$1"
            for file in /proc/[0-9]*/stat; do
              read -r stat <"$file" && [[ $stat == *" $1 "* ]] &&
                ids=(${stat##*) }) && [[ ${ids[3]} == "$1" ]] && kill -KILL -- "-${ids[2]}"
            done
            """;

    private final Process script;
    private final Process guard;

    private ProcessFamily(Process script, Process guard) {
        this.script = script;
        this.guard = guard;
    }

    static ProcessFamily start(Command command, Path directory) throws IOException {
        Process script = gated(command).directory(directory.toFile()).start();
        try {
            Process guard = new ProcessBuilder("setsid", "bash", "-c", GUARD, "guard", Long.toString(script.pid()))
                    .redirectError(Redirect.DISCARD)
                    .start();
            if (guard.getInputStream().read() < 0) {
                throw new IOException("bash did not start");
            }
            script.getOutputStream().write('\n');
            script.getOutputStream().flush();
            return new ProcessFamily(script, guard);
        } catch (IOException e) {
            script.destroyForcibly();
            throw e;
        }
    }

    /** A shell that becomes the script once it has read a line, which is sent when the guard stands. */
    private static ProcessBuilder gated(Command command) {
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("QUERN_"));
        StringBuilder gate = new StringBuilder("read -r _ || exit; ");
        command.environment().forEach((name, value) -> {
            // The script's PATH need not lead to the shell.
            if (name.equals("PATH") || !US_ASCII.newEncoder().canEncode(value)) {
                gate.append("export ").append(quote(name + "=" + value)).append("; ");
            } else {
                environment.put(name, value);
            }
        });
        gate.append("exec --");
        command.words().forEach(word -> gate.append(' ').append(quote(word)));
        return builder.command("setsid", "bash", "-c", gate.toString());
    }

    /** Spells UTF-8 in ASCII, since the JVM passes text in its locale's encoding, which may know nothing more. */
    private static String quote(String word) {
        StringBuilder quoted = new StringBuilder("$'");
        for (byte next : word.getBytes(UTF_8)) {
            if (next < ' ' || next == '\'' || next == '\\') {
                quoted.append("\\x").append(HexFormat.of().toHexDigits(next));
            } else {
                quoted.append((char) next);
            }
        }
        return quoted.append('\'').toString();
    }

    Process script() {
        return script;
    }

    /** Kills what the script has left running, now that it has exited. */
    void dismiss() {
        try {
            guard.getOutputStream().close();
        } catch (IOException e) {
            guard.destroyForcibly();
        }
    }

    /** Kills them all, also those that have left the session. It never blocks. */
    void kill() {
        List<ProcessHandle> descendants =
                script.isAlive() ? script.descendants().toList() : List.of();
        script.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        dismiss();
    }
}
