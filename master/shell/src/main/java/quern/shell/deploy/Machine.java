package quern.shell.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Secret;

/** One host of a cluster file. Each method is one login, which calls functions of host.sh. */
record Machine(ClusterFile file, String name, List<Service> services) {
    private static final String FUNCTIONS = functions();

    /** The masters' hosts come first. */
    static List<Machine> all(ClusterFile file) {
        return file.services().stream()
                .collect(Collectors.groupingBy(Service::host, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(entry -> new Machine(file, entry.getKey(), entry.getValue()))
                .toList();
    }

    boolean isMaster() {
        return services.getFirst().role() == Role.MASTER;
    }

    /** Changes nothing. */
    Survey survey() {
        List<String> calls = new ArrayList<>(List.of(call("describe_host"), call("check_install")));
        for (Service service : services) {
            service.role().ports.forEach(port -> calls.add(call("check_port", service.role(), port)));
            service.directories().forEach(path -> calls.add(call("check_directory", service.role(), path)));
        }
        file.services().stream()
                .filter(service -> service.address().literal().isEmpty())
                .map(service -> service.address().host())
                .distinct()
                .forEach(host -> calls.add(call("check_name", host)));
        return new Survey(this, run(calls));
    }

    /** Gives it the secret and the masters' addresses, and unpacks the release beside any others. */
    void install(Secret secret, Optional<Release> release) throws IOException {
        String prepare = call("prepare", secret.reveal(), file.masterList());
        if (release.isEmpty()) {
            run(List.of(prepare));
            return;
        }
        try (InputStream archive = release.get().archive()) {
            run(List.of(prepare, call("unpack", release.get().version())), archive);
        }
    }

    void sendBackup(Path backup) throws IOException {
        try (InputStream bytes = Files.newInputStream(backup)) {
            run(List.of(call("receive_backup", Files.size(backup))), bytes);
        }
    }

    /** Its master has its metadata, and may not start without that again. */
    Answer settleMaster() {
        return run(List.of(call("settle_master")));
    }

    /** Returns where on the host it is. */
    String backUp(String name) {
        run(List.of(call("backup", name)));
        return file.installDir() + "/backups/" + name;
    }

    /** Switches to the definitions' version, and starts or restarts their services. */
    Answer apply(List<Definition> definitions) {
        List<String> calls = new ArrayList<>();
        for (Definition each : definitions) {
            String directories = String.join("\n", each.service().directories());
            calls.add(call("define", each.service().role(), each.script(), each.unit(), directories));
        }
        definitions
                .reversed()
                .forEach(each -> calls.add(call("stop", each.service().role())));
        calls.add(call("switch_to", definitions.getFirst().version()));
        definitions.forEach(each -> calls.add(call("start", each.service().role())));
        return run(calls);
    }

    /** Starts those of its services that are down, as they were last deployed. */
    Answer start() {
        return run(Stream.concat(
                        services.stream().map(service -> call("start", service.role())),
                        Stream.of(call("describe_host")))
                .toList());
    }

    /** Also stops a role that the file no longer gives it. */
    void stop() {
        run(Stream.of(Role.NODE, Role.MASTER)
                .flatMap(role -> Stream.of(call("disable", role), call("stop", role)))
                .toList());
    }

    /** The cluster's status as this host sees it, which works through a jump host and across versions. */
    Status status() {
        return Status.of(run(List.of(call("status"))));
    }

    /** Fails with the end of the service's log if that process has ended. */
    void checkRunning(Service service, long pid) {
        Answer answer = run(List.of(call("last_words", service.role(), pid)));
        if (answer.has("ended")) {
            throw new QuernException(
                    ErrorCode.IO, name + ": Its " + service.role() + " has ended, saying:\n" + answer.errors());
        }
    }

    private static String call(String function, Object... arguments) {
        return function + " "
                + Ssh.quote(Stream.of(arguments).map(Object::toString).toList());
    }

    private Answer run(List<String> calls) {
        return run(calls, InputStream.nullInputStream());
    }

    /** Bash reads the braces whole before it runs any of them, and takes nothing after them for a command. */
    private Answer run(List<String> calls, InputStream data) {
        String script = "install=%s\naddress=%s\n%s{\n%s\nexit\n}\n"
                .formatted(
                        Ssh.quote(List.of(file.installDir())),
                        Ssh.quote(List.of(services.getFirst().address().host())),
                        FUNCTIONS,
                        String.join("\n", calls));
        return new Answer(new Ssh(file.user(), name).bash(script, data));
    }

    private static String functions() {
        try (InputStream script = requireNonNull(Machine.class.getResourceAsStream("host.sh"))) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
