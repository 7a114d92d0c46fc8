package quern;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Maven keeps the modules free of cycles, and this their packages. */
class PackagesTest {
    private static final Pattern USE = Pattern.compile("(quern\\.\\S+) +-> (quern\\.\\S+)");

    @Test
    void noPackageDependsOnItselfThroughOthers() {
        Map<String, Set<String>> uses = uses();
        assertThat(uses.get("quern.common.cluster")).contains("quern.common.rpc");
        assertThat(uses)
                .containsKeys("quern.chunkserver", "quern.master", "quern.worker", "quern.shell", "quern.bench");

        // Peel off what uses nothing that is left, and what nothing left uses. Only cycles withstand that.
        int before;
        do {
            before = uses.size();
            uses.values().forEach(used -> used.retainAll(uses.keySet()));
            uses.values().removeIf(Set::isEmpty);
            uses.keySet().retainAll(uses.values().stream().flatMap(Set::stream).toList());
        } while (uses.size() < before);

        assertThat(uses).as("Packages in cycles, with those that they use").isEmpty();
    }

    private static Map<String, Set<String>> uses() {
        List<String> arguments = new ArrayList<>(List.of("-verbose:package", "--regex", "quern\\..*"));
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> isModule(Path.of(entry)))
                .forEach(arguments::add);
        StringWriter report = new StringWriter();
        PrintWriter out = new PrintWriter(report);
        int status = ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, arguments.toArray(String[]::new));
        assertThat(status).as("%s", report).isZero();

        Map<String, Set<String>> uses = new TreeMap<>();
        USE.matcher(report.toString())
                .results()
                .forEach(use ->
                        uses.computeIfAbsent(use.group(1), _ -> new TreeSet<>()).add(use.group(2)));
        return uses;
    }

    /** A module is on the class path as its classes or as its jar, depending on how far the build goes. */
    private static boolean isModule(Path entry) {
        return entry.endsWith("target/classes")
                || entry.getFileName().toString().matches("quern-.*\\.jar");
    }
}
