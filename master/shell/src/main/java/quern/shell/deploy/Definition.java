package quern.shell.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The files that run a service on its host: a script, and a systemd unit that runs the script.
 *
 * @param manager "system" or "user" for the systemd that runs it, or "none"
 */
record Definition(ClusterFile file, Service service, String version, String manager) {
    String script() {
        return """
                #!/usr/bin/env bash
                # Written by 'quern deploy', which will replace it.
                set -eu
                own=%s
                exec 8>>"$own.lock"
                flock --wait 5 8
                echo "$$" %s >"$own.started.new"
                sync "$own.started.new"
                mv -T "$own.started.new" "$own.started"
                %sexport QUERN_HOME=%s
                exec %s "$@"
                """.formatted(
                        Ssh.quote(List.of(own())),
                        Ssh.quote(List.of(version, stamp(), file.masterList())),
                        service.role() == Role.MASTER ? whenEmpty() : "",
                        Ssh.quote(List.of(file.installDir() + "/home")),
                        Ssh.quote(command(file.installDir() + "/versions/" + version)));
    }

    /** Only a deploy lets a master start empty. At a boot that ran ahead of its disk, it would found a new cluster. */
    private String whenEmpty() {
        return """
                dir=%s
                if [[ ! -e $dir/journal && ! -e $dir/group ]]; then
                  if [[ ! -e $own.new ]]; then
                    echo "The metadata is gone from $dir. Mount its disk or, if that is lost, deploy again." >&2
                    exit 1
                  fi
                  [[ ! -e $own.restore ]] || set -- "$@" "--from-backup=$own.restore"
                fi
                """.formatted(Ssh.quote(service.directories()));
    }

    /**
     * Nothing orders one host after another, so it is restarted for ever. It waits for the local disks but requires
     * none, since a node can do without one.
     */
    String unit() {
        return """
                # Written by 'quern deploy', which will replace it.
                [Unit]
                Description=Quern %s
                %sStartLimitIntervalSec=0

                [Service]
                ExecStart=/usr/bin/env bash "%s.sh"
                SyslogIdentifier=quern-%1$s
                Restart=always
                RestartSec=2
                KillMode=mixed
                OOMPolicy=continue
                TasksMax=infinity
                TimeoutStopSec=30

                [Install]
                WantedBy=%s
                """.formatted(
                        service.role(),
                        manager.equals("system")
                                ? "Wants=network-online.target\nAfter=network-online.target remote-fs.target\n"
                                : "",
                        own().replaceAll("[\\\\\"]", "\\\\$0").replaceAll("[%$]", "$0$0"),
                        manager.equals("system") ? "multi-user.target" : "default.target");
    }

    boolean matches(Started started) {
        return started.version().equals(version) && started.stamp().equals(stamp());
    }

    /** Changes with all but the version. */
    private String stamp() {
        return UUID.nameUUIDFromBytes((manager + Ssh.quote(command("")) + unit()).getBytes(UTF_8))
                .toString();
    }

    private String own() {
        return file.installDir() + "/hosts/" + service.address().host() + "/" + service.role();
    }

    private List<String> command(String install) {
        List<String> command =
                new ArrayList<>(List.of(install + "/bin/quern", service.role().toString()));
        if (service.role() == Role.NODE) {
            command.add("--master=" + file.masterList());
        } else if (file.masters().size() > 1) {
            command.add("--masters=" + file.masterList());
        }
        service.directories().forEach(directory -> command.add("--dir=" + directory));
        command.add("--listen=" + interfaces() + ":" + service.address().port());
        command.add("--advertise=" + service.address());
        command.add("--secret-file=" + file.installDir() + "/home/secret");
        command.addAll(service.options());
        return command;
    }

    /** A host's address may be a router's, or a name that the host itself resolves to loopback. */
    private String interfaces() {
        String host = service.address().host();
        if (service.address().isLoopback()) {
            return host;
        }
        return host.startsWith("[") ? "[::]" : "0.0.0.0";
    }
}
