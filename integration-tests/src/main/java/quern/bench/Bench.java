package quern.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.bench.input.Inputs;
import quern.bench.measure.Repeats;
import quern.bench.measure.Report;
import quern.bench.system.Systems;
import quern.bench.system.Workspace;
import quern.bench.workload.Context;
import quern.bench.workload.Peer;
import quern.bench.workload.Workload;
import quern.bench.workload.Workloads;
import quern.common.settings.Units;
import quern.shell.cluster.Processes;

@Command(
        name = "scripts/bench",
        sortOptions = false,
        showDefaultValues = true,
        description = "Time Quern against its peers and its targets, and check every output.",
        footer = {
            "",
            "Inputs, peers, logs and work go in BENCH_HOME/quern-bench. BENCH_HOME is /var/tmp by default.",
            "Exits with 1 if a workload fails or an output is wrong. A missed target is only reported."
        })
public final class Bench implements Callable<Integer> {
    private static volatile boolean stopping;

    @Parameters(
            paramLabel = "WORKLOAD",
            completionCandidates = Names.class,
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Any of ${COMPLETION-CANDIDATES}. By default all but shapes and interfaces.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "PEER",
            defaultValue = "spark,hdfs",
            description = "Any of ${COMPLETION-CANDIDATES}. spark is both of its APIs.")
    private Set<Peer> peers;

    @Option(names = "--size", paramLabel = "SIZE", description = "The main inputs' size. Others are in proportion.")
    private String size = "1GiB";

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Timed runs of each thing. What is over in a few seconds gets more.")
    private int runs = 3;

    @Option(
            names = "--limit",
            paramLabel = "TIME",
            description = "Begin no more runs of a thing that has taken this long.")
    private String limit = "2m";

    @Option(names = "--seed", paramLabel = "N", description = "The inputs' seed.")
    private long seed = 1;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "A setting for Quern's clusters.")
    private List<String> settings = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable")
    private boolean help;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return new Workloads().byName().keySet().iterator();
        }
    }

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stopping = true;
            Processes.kill(ProcessHandle.current().descendants().toList());
        }));
        System.exit(new CommandLine(new Bench()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        Map<String, Workload> workloads = new LinkedHashMap<>(new Workloads().byName());
        for (String name : names) {
            if (!workloads.containsKey(name)) {
                throw new CommandLine.ParameterException(spec.commandLine(), "There is no workload '" + name + "'.");
            }
        }
        if (names.isEmpty()) {
            workloads.keySet().removeAll(Workloads.ONLY_BY_NAME);
        } else {
            workloads.keySet().retainAll(names);
        }
        Workspace workspace = new Workspace(Path.of(System.getProperty("quern.bench")));
        PrintStream results = System.out;
        // A cluster prints its daemons' logs when it closes.
        System.setOut(new PrintStream(workspace.log("quern-daemons").toFile(), UTF_8));
        Report report = new Report(System.err);
        boolean allRight = true;
        try (Systems systems = new Systems(workspace, settings)) {
            Context context = new Context(
                    workspace,
                    new Inputs(workspace.directory().resolve("inputs"), seed),
                    Units.parseSize(size),
                    peers,
                    new Repeats(runs, Units.parseDuration(limit)),
                    systems,
                    report);
            for (Map.Entry<String, Workload> workload : workloads.entrySet()) {
                allRight &= run(workload.getKey(), workload.getValue(), context);
            }
        }
        report.lines().forEach(results::println);
        return allRight ? 0 : 1;
    }

    /** One failure should not cost the other workloads their results. */
    private static boolean run(String name, Workload workload, Context context) throws IOException {
        System.err.println(name);
        try {
            workload.run(context);
            return true;
        } catch (IOException | RuntimeException | AssertionError e) {
            if (stopping) {
                // After Ctrl-C. This waits for the shutdown that is under way, and so starts nothing more.
                System.exit(1);
            }
            context.report().addFailure(name, Objects.toString(e.getMessage(), e.toString()));
            e.printStackTrace(System.out);
            context.systems().close();
            return false;
        }
    }
}
