package quern.shell.deploy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.settings.Setting;
import quern.common.settings.Settings;

/**
 * A cluster.toml, read and checked.
 *
 * @param services the masters, then the nodes
 */
record ClusterFile(Optional<String> user, String installDir, List<Service> services) {
    private static final Pattern SSH_NAME = Pattern.compile("\\w[\\w.:@-]*");
    private static final Pattern ADDRESS = Pattern.compile("\\w[\\w.-]*|\\p{XDigit}*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*");

    /** @param realName gives the address of a host that has none in the file */
    static ClusterFile read(Path file, UnaryOperator<String> realName) throws IOException {
        TomlTable top = TomlTable.read(file);
        top.allowOnly(List.of("user", "install_dir", "master", "node", "settings"));
        List<TomlTable> masters = top.tables("master");
        List<TomlTable> nodes = top.tables("node");
        masters.forEach(master -> master.allowOnly(List.of("host", "address", "dir")));
        nodes.forEach(node -> node.allowOnly(List.of("host", "address", "dirs", "rack", "settings")));
        if (masters.size() != 1 && masters.size() != 3) {
            throw top.error("master", "A cluster has one [[master]] or three, not " + masters.size() + ".");
        }
        if (nodes.isEmpty()) {
            throw top.error("node", "A cluster needs a [[node]].");
        }
        Optional<String> user = top.optional("user").map(_ -> sshName(top, "user"));
        String installDir = path(top, "install_dir", top.string("install_dir"));
        if (installDir.contains(":")) {
            throw top.error("install_dir", "Java cannot run from a path with a colon in it.");
        }
        Map<String, String> given =
                givenAddresses(Stream.concat(masters.stream(), nodes.stream()).toList());
        List<Service> services = new ArrayList<>();
        for (Role role : Role.values()) {
            for (TomlTable entry : role == Role.MASTER ? masters : nodes) {
                String host = sshName(entry, "host");
                Address address = address(entry, given.computeIfAbsent(host, realName), role);
                Service service = new Service(role, host, address, directories(entry, role), options(top, entry));
                services.forEach(earlier -> checkDistinct(entry, earlier, service));
                services.add(service);
            }
        }
        return new ClusterFile(user, installDir, services);
    }

    List<Service> masters() {
        return services.stream()
                .filter(service -> service.role() == Role.MASTER)
                .toList();
    }

    /** As the commands take it. */
    String masterList() {
        return Address.join(masters().stream().map(Service::address).toList());
    }

    private static Map<String, String> givenAddresses(List<TomlTable> entries) {
        Map<String, String> given = new HashMap<>();
        for (TomlTable entry : entries) {
            String host = sshName(entry, "host");
            entry.optional("address").ifPresent(address -> {
                if (!given.computeIfAbsent(host, _ -> address).equals(address)) {
                    throw entry.error("address", host + " has the address " + given.get(host) + " already.");
                }
            });
        }
        return given;
    }

    private static Address address(TomlTable entry, String name, Role role) {
        if (!ADDRESS.matcher(name).matches()) {
            throw entry.error("address", "'" + name + "' is not a host name or an IP address. Ports are fixed.");
        }
        Address address = new Address(name.contains(":") ? "[" + name + "]" : name, role.ports.getFirst());
        if (address.isWildcard()) {
            throw entry.error("address", "Nobody can connect to " + name + ". Give an address of that host.");
        }
        return address;
    }

    private static void checkDistinct(TomlTable entry, Service earlier, Service service) {
        boolean sameHost = earlier.host().equals(service.host());
        if (sameHost && earlier.role() == service.role()) {
            throw entry.error("host", service.host() + " has a " + service.role() + " already.");
        }
        if (!sameHost && earlier.address().host().equals(service.address().host())) {
            throw entry.error(
                    "host",
                    earlier.host() + " and " + service.host() + " are both at "
                            + service.address().host() + ". Give each the address at which the others reach it.");
        }
        if (earlier.address().isLoopback() != service.address().isLoopback()) {
            Service hidden = service.address().isLoopback() ? service : earlier;
            throw entry.error(
                    "host",
                    hidden.host() + " is at " + hidden.address().host()
                            + ", which no other host can reach. Give it an address that they can.");
        }
    }

    private static List<String> directories(TomlTable entry, Role role) {
        return role == Role.MASTER
                ? List.of(path(entry, "dir", entry.string("dir")))
                : entry.strings("dirs").stream()
                        .map(directory -> path(entry, "dirs", directory))
                        .toList();
    }

    private static List<String> options(TomlTable top, TomlTable entry) {
        Map<String, String> settings = new TreeMap<>(settings(top));
        settings.putAll(settings(entry));
        List<String> options = new ArrayList<>();
        entry.optional("rack").ifPresent(rack -> options.add("--rack=" + rack));
        settings.forEach((key, value) -> options.add("--set=" + key + "=" + value));
        return options;
    }

    private static Map<String, String> settings(TomlTable parent) {
        TomlTable table = parent.table("settings");
        table.allowOnly(Settings.all().stream().map(Setting::key).sorted().toList());
        Map<String, String> settings = new HashMap<>();
        for (String key : table.keys()) {
            String value = table.scalar(key);
            try {
                settings.putAll(new Settings(Map.of(key, value)).overrides());
            } catch (QuernException e) {
                throw table.error(key, e.getMessage());
            }
        }
        return settings;
    }

    private static String sshName(TomlTable table, String key) {
        String name = table.string(key);
        if (!SSH_NAME.matcher(name).matches()) {
            throw table.error(key, "'" + name + "' is not the name of a " + key + ".");
        }
        return name;
    }

    private static String path(TomlTable table, String key, String text) {
        List<String> names = Pattern.compile("/")
                .splitAsStream(text)
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        if (!text.startsWith("/") || names.isEmpty() || names.contains("..")) {
            throw table.error(key, "'" + text + "' must be an absolute path below /, with no '..' in it.");
        }
        return "/" + String.join("/", names);
    }
}
