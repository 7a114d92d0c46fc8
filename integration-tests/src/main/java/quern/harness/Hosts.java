package quern.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Hosts on one bridge, which has a namespace of its own, so that nothing touches this machine's network. They are
 * 10.77.0.1, 10.77.0.2 and so on, have no DNS and may use any port. This JVM cannot reach them: a client needs a host.
 */
public final class Hosts implements AutoCloseable {
    private static final String NOBODY = "02:00:00:00:00:00";

    private final Host bridge = new Host("bridge", "");
    private final List<Host> hosts = new ArrayList<>();

    public Hosts() {
        shell(bridge, "ip link add br0 type bridge && ip link set br0 up");
    }

    /** Whether a test should run: namespaces take root, and in CI their lack is a failure. */
    public static boolean areAvailable() {
        return System.getenv("CI") != null
                || Running.start(List.of("sh", "-c", "unshare --net --pid --fork ip link"))
                                .finish()
                                .status()
                        == 0;
    }

    public Host add(String name) {
        Host host = new Host(name, "10.77.0." + (hosts.size() + 1));
        hosts.add(host);
        // Only this machine's /proc knows both namespaces.
        Running.start(List.of(
                        "ip",
                        "link",
                        "add",
                        port(host),
                        "netns",
                        bridge.pid(),
                        "type",
                        "veth",
                        "peer",
                        "name",
                        "eth0",
                        "netns",
                        host.pid()))
                .finish()
                .ok();
        shell(bridge, "ip link set " + port(host) + " master br0 up");
        shell(host, "ip address add " + host.address() + "/24 dev eth0 && ip link set eth0 up");
        return host;
    }

    /** Silently drops all that the host sends or is sent. */
    public void cut(Host host) {
        shell(bridge, "ip link set " + port(host) + " nomaster");
    }

    public void heal(Host host) {
        shell(bridge, "ip link set " + port(host) + " master br0");
        hosts.forEach(each -> shell(each, "ip neighbour flush dev eth0"));
    }

    /** Silently drops all between the two, by having each send to a hardware address that nobody has. */
    public void cut(Host one, Host other) {
        shell(one, "ip neighbour replace " + other.address() + " dev eth0 nud permanent lladdr " + NOBODY);
        shell(other, "ip neighbour replace " + one.address() + " dev eth0 nud permanent lladdr " + NOBODY);
    }

    public void heal(Host one, Host other) {
        shell(one, "ip neighbour delete " + other.address() + " dev eth0");
        shell(other, "ip neighbour delete " + one.address() + " dev eth0");
    }

    /** Has tcpdump write all that crosses the bridge to the file, packet by packet, from now until the hosts close. */
    public Running capture(Path file) {
        return capture(file, "");
    }

    /** Captures only what passes the filter, such as "not port 22". */
    public Running capture(Path file, String filter) {
        Running tcpdump = bridge.spawn(
                "tcpdump", "-i", "br0", "-n", "-Z", "root", "-B", 65536, "--packet-buffered", "-w", file, filter);
        while (!tcpdump.err().contains("listening on")) {
            if (!tcpdump.isAlive()) {
                throw new AssertionError("tcpdump has ended: " + tcpdump.err());
            }
            LockSupport.parkNanos(10_000_000);
        }
        return tcpdump;
    }

    private String port(Host host) {
        return "port" + hosts.indexOf(host);
    }

    private static void shell(Host host, String script) {
        host.run("sh", "-c", script).ok();
    }

    /** Kills all that runs on the hosts. */
    @Override
    public void close() {
        var _ = Thread.interrupted(); // A test that timed out must still clean up.
        hosts.forEach(Host::destroy);
        bridge.destroy();
    }
}
