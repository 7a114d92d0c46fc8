package quern.bench.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The configuration of one Hadoop cluster, and the JVMs that run with it. */
final class HadoopSite {

    private final Workspace workspace;
    private final Path directory;

    HadoopSite(Workspace workspace, boolean synced) throws IOException {
        requireOnlyLoopback();
        this.workspace = workspace;
        directory = Files.createTempDirectory(workspace.work(), "hadoop");
        // The HDFS jar has no web pages, and its daemons do not start without their directories.
        for (String app : List.of("hdfs", "datanode", "static")) {
            Files.createDirectories(conf().resolve("webapps").resolve(app));
        }
        Files.copy(Workspace.peerSource("conf/log4j.properties"), conf().resolve("log4j.properties"));
        for (String name : List.of("core-site", "hdfs-site", "yarn-site", "capacity-scheduler", "mapred-site")) {
            Files.writeString(
                    conf().resolve(name + ".xml"),
                    Files.readString(Workspace.peerSource("conf/" + name + ".xml"))
                            .replace("${peers.dir}", directory.toString())
                            .replace("${peers.classpath}", conf() + "," + workspace.libraries("hadoop"))
                            .replace("${peers.sync}", Boolean.toString(synced)));
        }
    }

    /** Parts of Hadoop listen on every interface whatever they are told, and ask nobody who they are. */
    private static void requireOnlyLoopback() throws IOException {
        for (NetworkInterface device : NetworkInterface.networkInterfaces().toList()) {
            if (device.isUp() && !device.isLoopback()) {
                throw new IOException("Hadoop would be open to " + device.getName()
                        + ". scripts/bench runs it in a network namespace of its own.");
            }
        }
    }

    Path directory() {
        return directory;
    }

    Path conf() {
        return directory.resolve("conf");
    }

    /** The arguments are any more flags, the main class and its own. Clients are node 0. */
    ProcessBuilder java(int node, List<String> arguments) {
        List<String> all = new ArrayList<>(List.of(
                "-Dhadoop.home.dir=" + directory,
                "-Djava.io.tmpdir=" + directory,
                "-Dpeers.node=" + node,
                "-cp",
                conf() + ":" + workspace.classPath("hadoop")));
        all.addAll(arguments);
        ProcessBuilder builder = Workspace.peerJava("hadoop.flags", all);
        builder.environment().put("HADOOP_YARN_HOME", directory.toString());
        return builder;
    }

    void run(List<String> arguments, OutputStream out) throws IOException {
        Program.run(java(0, arguments), workspace.log("hadoop-clients"), out);
    }

    /** Starts a class below {@code org.apache.hadoop}. */
    Program daemon(int node, String className) throws IOException {
        String name = className.substring(className.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT) + node;
        return new Program(
                java(node, List.of("org.apache.hadoop." + className)).redirectOutput(ProcessBuilder.Redirect.DISCARD),
                workspace.log(name));
    }

    /** Waits until the JMX page of the daemon on this port shows a value. */
    static void awaitMetric(int port, String bean, String metric, int value, List<Program> daemons) throws IOException {
        URL page = URI.create("http://127.0.0.1:" + port + "/jmx?qry=Hadoop:" + bean)
                .toURL();
        Pattern wanted = Pattern.compile("\"" + metric + "\" *: *" + value + "\\b");
        Patience.await("Hadoop to start", () -> {
            for (Program daemon : daemons) {
                daemon.requireAlive();
            }
            return wanted.matcher(fetch(page)).find();
        });
    }

    private static String fetch(URL page) {
        try (InputStream in = page.openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException notListeningYet) {
            return "";
        }
    }
}
