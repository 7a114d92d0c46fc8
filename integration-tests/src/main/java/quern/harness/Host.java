package quern.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import quern.shell.cluster.Processes;

/**
 * A machine of {@link Hosts}, with a network, processes, mounts and a name of its own. It sees this machine's files.
 *
 * <p>Its namespaces have no names. They last as long as its first process, which ends when this JVM closes a pipe or
 * dies, and the kernel then kills all that runs on it.
 */
public final class Host {
    private final String name;
    private final String address;
    private final Process holder;
    private final ProcessHandle init;
    private final ProcessHandle cat;

    Host(String name, String address) {
        this.name = name;
        this.address = address;
        // While the shell waits for cat it collects orphans, as an init must.
        String boot = "hostname $0 && ip link set lo up && (echo up; exec cat); exit";
        try {
            holder = new ProcessBuilder(
                            "unshare",
                            "--net",
                            "--uts",
                            "--pid",
                            "--mount-proc",
                            "--kill-child",
                            "bash",
                            "-c",
                            boot,
                            name)
                    .redirectErrorStream(true)
                    .start();
            String said = holder.inputReader(UTF_8).readLine();
            if (!"up".equals(said)) {
                throw new AssertionError("Cannot make namespaces: " + said);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        init = holder.children().findFirst().orElseThrow();
        cat = init.children().findFirst().orElseThrow();
    }

    public String name() {
        return name;
    }

    /** Its IP address, on the interface eth0. */
    public String address() {
        return address;
    }

    long pid() {
        return init.pid();
    }

    /** A command on this host, as root, for a caller that wants to change its environment. */
    public ProcessBuilder process(Object... command) {
        Stream<Object> enter = Stream.of("nsenter", "--target", pid(), "--net", "--uts", "--pid", "--mount");
        return new ProcessBuilder(
                Stream.concat(enter, Stream.of(command)).map(Object::toString).toList());
    }

    /** Starts a command. Signals to the result reach only the process that waits for it: use {@link #signalAll}. */
    public Running spawn(Object... command) {
        return Running.start(process(command));
    }

    public Result run(Object... command) {
        return spawn(command).finish();
    }

    /** Starts the quern command with that QUERN_HOME. */
    public Running quern(Path home, Object... args) {
        return spawn(Stream.concat(Stream.of("env", "QUERN_HOME=" + home, Installation.launcher()), Stream.of(args))
                .toArray());
    }

    /** What runs on it, by the ids that this JVM knows. The host's own processes see other ids. */
    public List<ProcessHandle> processes() {
        Stream<ProcessHandle> orphans = init.descendants().filter(process -> !process.equals(cat));
        Stream<ProcessHandle> entered = entrances().flatMap(ProcessHandle::descendants);
        return Stream.concat(orphans, entered)
                .filter(process -> !Processes.hasEnded(process))
                .toList();
    }

    /** The nsenter processes. Each stops when its child does, and collects the child only after it is continued. */
    private Stream<ProcessHandle> entrances() {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("nsenter --target " + pid() + " "));
    }

    private void continueEntrances() {
        Running.signal(
                "CONT", Stream.concat(Stream.of(holder.toHandle()), entrances()).toList());
    }

    /** Sends a signal, such as TERM, STOP or CONT, to all that runs on it. */
    public void signalAll(String signal) {
        Running.signal(signal, processes());
        if (signal.equals("CONT")) {
            continueEntrances();
        }
    }

    /** Kills all that runs on it, and waits until it is gone. The host can be used again. */
    public void killAll() {
        Processes.kill(processes());
    }

    void destroy() {
        if (holder.isAlive()) {
            continueEntrances();
        }
        Processes.kill(List.of(init, holder.toHandle()));
    }

    @Override
    public String toString() {
        return name;
    }
}
