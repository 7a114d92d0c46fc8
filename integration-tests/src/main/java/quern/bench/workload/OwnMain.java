package quern.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import quern.bench.system.Program;

/** A benchmark that is a program of its own, and prints its own figures. */
final class OwnMain {
    private OwnMain() {}

    static void run(String className, Context context) throws IOException {
        context.systems().stopQuern();
        ProcessBuilder java = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseG1GC",
                "-XX:MaxGCPauseMillis=15",
                "-Djava.io.tmpdir=" + context.workspace().work(),
                "-Dquern.root=" + System.getProperty("quern.root"),
                "-Dquern.launcher=" + System.getProperty("quern.launcher"),
                "-cp",
                System.getProperty("java.class.path"),
                className);
        ByteArrayOutputStream figures = new ByteArrayOutputStream();
        try {
            Program.run(java, context.workspace().log(className), figures);
        } finally {
            context.report().addText(figures.toString(UTF_8));
        }
    }
}
