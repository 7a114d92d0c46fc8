package quern.authors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Cluster;
import quern.harness.Installation;
import quern.harness.UserJar;

/** A job brings other versions of the libraries that Quern uses, and meets none of Quern's. */
class OwnLibrariesTest {
    private static final Cluster CLUSTER = Cluster.shared();
    private static final Path LIBRARIES = Installation.root().resolve("integration-tests/target/other-libraries");

    private static final String VERSIONS = """
            import java.nio.file.Files;
            import quern.api.*;
            import tools.jackson.databind.json.JsonMapper;

            public final class Versions implements Job {
                public Plan plan(Args args) {
                    JsonMapper json = new JsonMapper();
                    return Plan.read(Input.strings(args.inputs())).flatMap((line, out) -> {
                        out.emit("jackson " + json.version());
                        io.netty.util.Version.identify().forEach((name, its) -> out.emit(name + " " + its.artifactVersion()));
                        String field = Files.readString(out.context().directory().resolve(args.param("field-file")));
                        out.emit(json.readTree(line).path(field).asString());
                    }).write(Output.text(args.output()));
                }
            }
            """;

    private static final String VISIBLE = """
            import quern.api.*;

            public final class Visible implements Job {
                public Plan plan(Args args) {
                    return Plan.read(Input.strings(args.inputs())).filter(name ->
                            sees(Visible.class.getClassLoader(), name) || sees(Thread.currentThread().getContextClassLoader(), name))
                            .write(Output.text(args.output()));
                }

                static boolean sees(ClassLoader loader, String name) {
                    try {
                        return loader.loadClass(name) != null;
                    } catch (ClassNotFoundException e) {
                        return loader.getResource(name.replace('.', '/') + ".class") != null;
                    }
                }
            }
            """;

    private static List<Path> libraries;
    private static Path jar;

    @BeforeAll
    static void build(@TempDir Path directory) throws IOException {
        try (Stream<Path> files = Files.list(LIBRARIES)) {
            libraries = files.sorted().toList();
        }
        jar = UserJar.build(directory, libraries, VERSIONS, VISIBLE);
        CLUSTER.put("/libraries/json", "{\"name\": \"quern\", \"kind\": \"mill\"}\n");
    }

    @Test
    void aJobUsesItsOwnJacksonAndNettyWithItsParameterAndFile(@TempDir Path directory) throws IOException {
        List<Object> command = new ArrayList<>(List.of(
                "run",
                "--jar",
                jar,
                "Versions",
                "/libraries/json",
                "/libraries/versions",
                "--param",
                "field-file=field",
                "--file",
                Files.writeString(directory.resolve("field"), "kind")));
        libraries.forEach(library -> command.addAll(List.of("--lib", library)));

        CLUSTER.ok(command.toArray());

        assertThat(CLUSTER.ok("cat", "/libraries/versions").lines())
                .containsExactly("jackson 3.1.8", "netty-common 4.1.138.Final", "mill");
    }

    @Test
    void aJobThatLeavesItsLibraryBehindIsToldToShipIt() {
        String error = CLUSTER.call("run", "--jar", jar, "Versions", "/libraries/json", "/libraries/none")
                .exited(1)
                .err();

        assertThat(error).contains("tools/jackson", "--lib");
    }

    @Test
    void aJobSeesOnlyTheJdkAndTheApi() {
        Stream<Class<?>> classes = Stream.of(
                String.class,
                java.sql.Date.class,
                quern.api.Job.class,
                tools.jackson.databind.JsonNode.class,
                io.netty.util.Version.class,
                org.slf4j.Logger.class,
                quern.common.rpc.Secret.class,
                quern.engine.plan.JobLoader.class);
        CLUSTER.put("/libraries/classes", classes.map(Class::getName).collect(Collectors.joining("\n")));

        CLUSTER.ok("run", "--jar", jar, "Visible", "/libraries/classes", "/libraries/visible");

        assertThat(CLUSTER.ok("cat", "/libraries/visible").lines())
                .containsExactly("java.lang.String", "java.sql.Date", "quern.api.Job");
    }
}
