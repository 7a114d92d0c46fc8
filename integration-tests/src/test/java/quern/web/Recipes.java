package quern.web;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.harness.Cluster;
import quern.harness.Installation;
import quern.harness.Result;
import quern.harness.Running;

/** Runs the recipes of docs/http.md as they are written there, in a directory of the test's. */
record Recipes(Cluster cluster, Path directory) {
    /** The first block of code under a heading. */
    static String under(String heading) throws IOException {
        String page = Files.readString(Installation.root().resolve("docs/http.md"));
        Matcher block = Pattern.compile("# " + Pattern.quote(heading) + "\n.*?```\\w+\n(.*?)```", Pattern.DOTALL)
                .matcher(page);
        return block.results().findFirst().orElseThrow().group(1);
    }

    String url() {
        return requireNonNull(cluster.status().web());
    }

    /** Runs a script, which must succeed, after the recipe for HTTPS if the cluster speaks that. */
    Result bash(String script) throws IOException {
        Files.deleteIfExists(directory.resolve("quern-ca.p12"));
        String trust = url().startsWith("https:") ? under("HTTPS") : "";
        ProcessBuilder bash = new ProcessBuilder("bash", "-ec", trust + script).directory(directory.toFile());
        bash.environment()
                .putAll(Map.of(
                        "QUERN_HOME", cluster.home().directory().toString(),
                        "QUERN_WEB", url(),
                        "QUERN_TOKEN", Web.token(cluster),
                        "PATH",
                                Installation.launcher().getParent() + ":" + System.getProperty("java.home") + "/bin:"
                                        + System.getenv("PATH")));
        return Running.start(bash).finish().ok();
    }
}
