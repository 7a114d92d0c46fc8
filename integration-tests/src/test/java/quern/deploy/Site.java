package quern.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import quern.common.cluster.ClusterStatus;
import quern.common.json.Json;
import quern.harness.Bundle;
import quern.harness.Host;
import quern.harness.Hosts;
import quern.harness.Result;
import quern.harness.Running;

/**
 * Servers that run sshd, and a laptop that knows them only by aliases in its ssh configuration. Each has a disk of its
 * own at /srv. Their accounts exist only in their own view of /etc/passwd.
 */
final class Site implements AutoCloseable {
    static final int UID = 4242;

    private static final String ACCOUNTS = """
            mount --bind "$0" /srv
            cd /srv
            mkdir -p home/.ssh
            printf '%%s\\n' root:*:0:0::/srv/home:/bin/sh sshd:*:101:65534::/run/sshd:/bin/false \\
              quern:*:%1$d:%1$d::/srv/home:/bin/sh >passwd
            mount --bind passwd /etc/passwd
            """.formatted(UID);

    private static final String SERVER = """
            cp "$0/../key.pub" home/.ssh/authorized_keys
            cp "$0/../key" host_key
            mkdir own
            chown -R quern home own
            mount -t tmpfs tmpfs /run
            mount -t tmpfs tmpfs /tmp
            mkdir /run/sshd
            /usr/sbin/sshd -f /dev/null -h /srv/host_key -E /srv/sshd.log -o KexAlgorithms=curve25519-sha256 \\
              -o Ciphers=aes128-gcm@openssh.com -o SetEnv="QUERN_NO_AOT=${QUERN_NO_AOT:-}"
            """;

    final Hosts hosts = new Hosts();
    final Host laptop = hosts.add("laptop");

    private final Map<String, Host> servers = new LinkedHashMap<>();
    private final Path directory;

    Site(Path directory) throws IOException {
        this.directory = directory;
        Running.start(List.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", directory.resolve("key")))
                .finish()
                .ok();
        boot(laptop, "");
        Files.writeString(
                sshConfig(),
                "IdentityFile " + directory.resolve("key") + "\nStrictHostKeyChecking accept-new\nLogLevel ERROR\n");
    }

    Host addServer(String name) throws IOException {
        Host host = hosts.add(name);
        servers.put(name, host);
        boot(host, SERVER);
        alias(name, host.address());
        eventually().until(() -> ssh(name, "true").finish().status() == 0);
        return host;
    }

    void alias(String name, String address) throws IOException {
        Files.writeString(
                sshConfig(), Files.readString(sshConfig()) + "Host " + name + "\n  HostName " + address + "\n");
    }

    Host server(String name) {
        return servers.get(name);
    }

    /** Where this JVM finds what the host has at that path. */
    Path file(String host, String path) {
        return directory.resolve(host).resolve(Path.of("/srv").relativize(Path.of(path)));
    }

    Running ssh(String host, String command) {
        return laptop.spawn("ssh", "-l", "quern", host, command);
    }

    /** Runs that bundle's command on the laptop. */
    Result quern(Bundle bundle, Object... args) {
        Stream<Object> command = Stream.of("env", "QUERN_HOME=" + home(), bundle.launcher());
        return laptop.run(Stream.concat(command, Stream.of(args)).toArray());
    }

    Result quern(Object... args) {
        return quern(Bundle.get(), args);
    }

    ClusterStatus status() {
        return Json.MAPPER.readValue(quern("status", "--json").ok().bytes(), ClusterStatus.class);
    }

    /** The laptop's QUERN_HOME. */
    Path home() {
        return directory.resolve("quern-home");
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text, UTF_8);
    }

    private Path sshConfig() {
        return file("laptop", "/srv/home/.ssh/config");
    }

    private void boot(Host host, String script) throws IOException {
        Path disk = Files.createDirectory(directory.resolve(host.name()));
        host.run("bash", "-ec", ACCOUNTS + script, disk).ok();
    }

    @Override
    public void close() throws IOException {
        hosts.close();
        // The logs land in the test's report.
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path log : files.filter(file -> file.endsWith("master.log") || file.endsWith("node.log"))
                    .toList()) {
                System.out.println("== " + log + "\n" + Files.readString(log));
            }
        }
    }
}
