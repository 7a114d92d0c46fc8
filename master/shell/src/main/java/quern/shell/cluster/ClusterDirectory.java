package quern.shell.cluster;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import quern.common.cluster.Home;
import quern.common.io.DurableFiles;
import quern.common.rpc.Address;

/** Where a home keeps its local cluster. It is locked while open, so that starts and stops take turns. */
public final class ClusterDirectory implements Closeable {
    private final Home home;
    private final Path directory;
    private final FileChannel lock;

    public ClusterDirectory(Home home) throws IOException {
        this.home = home;
        directory = in(home);
        home.create();
        DurableFiles.createDirectories(directory);
        lock = FileChannel.open(directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lock.lock();
    }

    static Path in(Home home) {
        return home.directory().resolve("cluster");
    }

    Path secretFile() {
        return directory.resolve("secret");
    }

    Path layoutFile() {
        return directory.resolve("layout.json");
    }

    /** The masters, then the nodes; none before the first start. */
    public List<Member> members() throws IOException {
        return Layout.read(layoutFile()).map(this::members).orElse(List.of());
    }

    private List<Member> members(Layout layout) {
        String masters = Address.join(layout.masters());
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < layout.masters().size(); i++) {
            Path master = directory.resolve(i == 0 ? "master" : "master" + (i + 1));
            List<String> arguments = new ArrayList<>(List.of("master", "--dir", master.toString()));
            arguments.addAll(List.of(
                    "--web", Address.loopback(layout.ports().web().get(i)).toString()));
            if (layout.masters().size() > 1) {
                arguments.addAll(List.of("--masters", masters));
            }
            members.add(member(master, layout.masters().get(i), arguments, layout.settings()));
        }
        Map<String, String> nodeSettings = layout.nodeSettings();
        for (int number = 1; number <= layout.nodes(); number++) {
            Path node = directory.resolve("node" + number);
            String rack = "rack" + ((number - 1) % layout.racks() + 1);
            List<String> arguments = new ArrayList<>(List.of("node", "--master", masters, "--rack", rack));
            for (int disk = 1; disk <= layout.disks(); disk++) {
                arguments.addAll(List.of("--dir", node.resolve("disk" + disk).toString()));
            }
            members.add(
                    member(node, Address.loopback(layout.ports().nodes().get(number - 1)), arguments, nodeSettings));
        }
        return members;
    }

    private Member member(Path data, Address address, List<String> own, Map<String, String> settings) {
        List<String> arguments = new ArrayList<>(own);
        arguments.addAll(List.of("--secret-file", secretFile().toString()));
        settings.forEach((key, value) -> arguments.addAll(List.of("--set", key + "=" + value)));
        return new Member(home, data, address, arguments);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
