package quern.shell;

import java.util.List;
import java.util.Set;
import quern.common.cluster.Home;
import quern.shell.cli.Cli;
import quern.shell.cli.Interrupts;
import quern.shell.cli.Session;
import quern.shell.console.Console;
import quern.shell.repl.Completions;

/** The quern command. */
public final class Main {
    private static final Set<String> SERVERS = Set.of("master", "node");
    private static final Set<String> OFFLINE = Set.of("help", "--help", "--version", "cluster", "connect", "shell");

    private Main() {}

    public static void main(String[] args) {
        prepareLibraries();
        List<String> line = args.length == 0 ? List.of("shell") : List.of(args);
        int status;
        try (Session session = new Session(Home.ofProcess(), Console.ofProcess())) {
            status = run(line, session);
        }
        System.exit(status);
    }

    private static int run(List<String> line, Session session) {
        if (line.size() > 1 && line.getFirst().equals("--complete")) {
            new Completions(Commands.ALL, session).print(line.subList(1, line.size()));
            return Cli.DONE;
        }
        if (SERVERS.contains(line.getFirst())) {
            System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "info");
        } else {
            if (!OFFLINE.contains(line.getFirst()) && !line.contains("--local")) {
                session.connectEarly();
            }
            Interrupts.deliverHere();
        }
        return new Cli(Commands.ALL, session).execute(line);
    }

    /** Spares the libraries work that nothing here needs. */
    static void prepareLibraries() {
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("io.netty.jfr.enabled", "false");
    }
}
