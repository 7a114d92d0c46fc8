package quern.shell.deploy;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** The system's ssh, with the user's own configuration. */
record Ssh(Optional<String> user, String host) {
    private static final int OWN_FAILURE = 255;

    /** Many run at once, so none may ask a question; and a host that falls silent must not hang the command. */
    private static final List<String> OPTIONS = List.of(
            "-T", "-oBatchMode=yes", "-oConnectTimeout=20", "-oServerAliveInterval=10", "-oClearAllForwardings=yes");

    /** The name that ssh would connect to, which for an alias is another. */
    static String realName(String host) {
        return Output.of(List.of("ssh", "-G", "--", host), "", InputStream.nullInputStream())
                .out()
                .lines()
                .filter(line -> line.startsWith("hostname "))
                .map(line -> line.substring("hostname ".length()))
                .findFirst()
                .orElse(host);
    }

    /** The words as bash must be given them to take each as text. */
    static String quote(List<String> words) {
        return words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    /** Runs the script in bash, whatever the login shell is. Its last line can read the data from standard input. */
    Output bash(String script, InputStream data) {
        List<String> command = new ArrayList<>(List.of("ssh"));
        command.addAll(OPTIONS);
        user.ifPresent(name -> command.addAll(List.of("-l", name)));
        command.addAll(List.of("--", host, "bash -s"));
        Output output = Output.of(command, script, data);
        if (output.status() == OWN_FAILURE) {
            throw new QuernException(ErrorCode.UNAVAILABLE, host + ": Cannot log in: " + output.err());
        }
        if (output.status() != 0) {
            throw new QuernException(ErrorCode.IO, host + ": " + output.err());
        }
        return output;
    }
}
