package quern.harness;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import quern.api.Job;

/** Builds a jar as a job's author would: compiled against the API and nothing else of Quern. */
public final class UserJar {
    private static final Pattern PUBLIC_TYPE = Pattern.compile("public (?:\\w+ )*(?:class|record|interface) (\\w+)");

    private UserJar() {}

    /** Compiles the sources, each the text of one file with a public type, into a new jar under the directory. */
    public static Path build(Path directory, String... sources) throws IOException {
        return build(directory, List.of(), sources);
    }

    /** Builds a jar whose sources also use these libraries. */
    public static Path build(Path directory, List<Path> libraries, String... sources) throws IOException {
        String classPath =
                api() + libraries.stream().map(library -> ":" + library).collect(Collectors.joining());
        Path work = Files.createTempDirectory(directory, "jar");
        Path classes = work.resolve("classes");
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", classPath, "-d", classes.toString()));
        for (String source : sources) {
            Matcher type = PUBLIC_TYPE.matcher(source);
            if (!type.find()) {
                throw new IllegalArgumentException("No public type in:\n" + source);
            }
            arguments.add(Files.writeString(work.resolve(type.group(1) + ".java"), source)
                    .toString());
        }
        run("javac", arguments);
        Path jar = work.resolve("job.jar");
        run("jar", List.of("--create", "--file", jar.toString(), "-C", classes.toString(), "."));
        return jar;
    }

    private static String api() {
        return Path.of(URI.create(Job.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .toString();
    }

    private static void run(String tool, List<String> arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        if (ToolProvider.findFirst(tool).orElseThrow().run(writer, writer, arguments.toArray(String[]::new)) != 0) {
            throw new AssertionError(tool + " failed:\n" + output);
        }
    }
}
