package quern.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import quern.harness.UserJar;

/** Jobs as a user would write them, in one jar. */
final class UserJobs {
    private static final String LENGTHS = """
            public class Lengths implements Job {
                public Plan plan(Args args) {
                    String label = args.param("label");
                    return Plan.read(Input.strings(args.inputs()))
                            .mapToLong(Codec.STRING, (line, out) -> {
                                String unit = java.nio.file.Files.readString(out.context().directory().resolve("unit"));
                                out.context().counter("lines.measured").increment();
                                System.out.println("measuring " + line);
                                out.emit(label + " " + line.length() + " " + unit, 1);
                            })
                            .fold(Long::sum)
                            .write(Output.text(args.output()));
                }
            }
            """;
    private static final String PICKY = """
            public class Picky implements Job {
                public Plan plan(Args args) {
                    return Plan.read(Input.strings(args.inputs())).filter(Picky::accept).write(Output.text(args.output()));
                }

                static boolean accept(String line) {
                    if (line.startsWith("poison")) {
                        throw new IllegalStateException("cannot digest \\033[2J this");
                    }
                    return true;
                }
            }
            """;
    private static final String HANG = """
            public class Hang implements Job {
                public Plan plan(Args args) {
                    return Plan.read(Input.strings(args.inputs()))
                            .<String>flatMap((line, out) -> Thread.sleep(Long.MAX_VALUE))
                            .write(Output.text(args.output()));
                }
            }
            """;

    private UserJobs() {}

    static Path build(Path directory) throws IOException {
        return UserJar.build(
                directory,
                Stream.of(LENGTHS, PICKY, HANG)
                        .map(source -> "import quern.api.*;\n" + source)
                        .toArray(String[]::new));
    }
}
