package quern.shell;

import java.util.List;
import quern.common.cluster.Home;
import quern.shell.cli.Cli;
import quern.shell.cli.Interrupts;
import quern.shell.cli.Session;
import quern.shell.console.Console;

/** The quern command. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        prepareLibraries();
        if (args.length > 0 && (args[0].equals("master") || args[0].equals("node"))) {
            System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "info");
        } else {
            Interrupts.deliverHere();
        }
        int status;
        try (Session session = new Session(Home.ofProcess(), Console.ofProcess())) {
            status = new Cli(Commands.ALL, session).execute(args.length == 0 ? List.of("shell") : List.of(args));
        }
        System.exit(status);
    }

    /** Spares the libraries work that nothing here needs. */
    static void prepareLibraries() {
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.setProperty("picocli.disable.closures", "true");
    }
}
