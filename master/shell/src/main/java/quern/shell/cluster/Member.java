package quern.shell.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import quern.common.cluster.Build;
import quern.common.cluster.Home;
import quern.common.rpc.Address;

/**
 * One process of a local cluster.
 *
 * @param directory holds its data; the name is the member's, and its pid file and log lie beside it
 * @param arguments those of the quern command that runs it
 */
public record Member(Home home, Path directory, Address address, List<String> arguments) {
    public String name() {
        return directory.getFileName().toString();
    }

    public boolean isMaster() {
        return arguments.getFirst().equals("master");
    }

    private Path sibling(String extension) {
        return directory.resolveSibling(name() + extension);
    }

    public Path log() {
        return sibling(".log");
    }

    /** Its process, if it runs. A master that was started by hand, from a backup, is found through its lock. */
    public Optional<ProcessHandle> process() {
        return processIn(sibling(".pid")).or(() -> processIn(directory.resolve("lock")));
    }

    /** The arguments tell the member from a stranger that was given the same pid since. */
    private Optional<ProcessHandle> processIn(Path pidFile) {
        try {
            long pid = Long.parseLong(Files.readString(pidFile).strip());
            String commandLine = Files.readString(Path.of("/proc", Long.toString(pid), "cmdline"), ISO_8859_1);
            return ProcessHandle.of(pid)
                    .filter(_ -> commandLine.replace('=', '\0').contains("\0--listen\0" + address + "\0"));
        } catch (IOException | NumberFormatException notRunning) {
            return Optional.empty();
        }
    }

    /** Starts it in a session of its own, which neither Ctrl-C nor the closing of the terminal reaches. */
    public Process launch() throws IOException {
        List<String> command =
                new ArrayList<>(List.of("setsid", Build.launcher().toString()));
        command.addAll(arguments);
        command.addAll(List.of("--listen", address.toString(), "--log", log().toString()));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("QUERN_HOME", home.directory().toString());
        Process process = builder.directory(
                        requireNonNull(directory.getParent()).toFile())
                .redirectInput(new File("/dev/null"))
                .redirectError(ProcessBuilder.Redirect.appendTo(log().toFile()))
                .start();
        Files.writeString(sibling(".pid"), process.pid() + "\n");
        return process;
    }

    /** Says why it has ended, as far as its log tells. */
    String lastWords() throws IOException {
        String text = new String(Files.readAllBytes(log()), UTF_8).strip();
        return text.substring(text.lastIndexOf('\n') + 1).replaceFirst("^quern: ", "");
    }
}
