package quern.bench.measure;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.shell.console.Table;

/** The table of results. Each row is also shown as it comes, with every run's time. */
public final class Report {
    private final PrintStream progress;
    private final List<String> afterTable = new ArrayList<>();
    private final Table table = new Table()
            .alignRight(2, 3, 4, 5)
            .row("WORKLOAD", "SYSTEM", "RUNS", "MEDIAN s", "MIN", "MAX", "OUTPUT", "RESULT");

    public Report(PrintStream progress) {
        this.progress = progress;
    }

    public void add(String workload, String system, Timing timing, Object output, String verdict) {
        table.row(
                workload,
                system,
                timing.runs(),
                format(timing.median()),
                format(timing.fastest()),
                format(timing.slowest()),
                output,
                verdict);
        String runs = timing.seconds().stream().map(Report::format).collect(Collectors.joining(" "));
        progress.println("  " + workload + ", " + system + ": " + runs + " s. " + verdict);
    }

    public void addFailure(String workload, String cause) {
        table.row(
                workload,
                "",
                "",
                "",
                "",
                "",
                "",
                "FAILED: " + cause.lines().findFirst().orElse(""));
        progress.println("  " + workload + " failed: " + cause);
    }

    /** Adds figures that fit no row. They follow the table. */
    public void addText(String text) {
        progress.print(text.indent(2));
        afterTable.add("");
        afterTable.addAll(text.lines().toList());
    }

    public List<String> lines() {
        return Stream.concat(table.lines().stream(), afterTable.stream()).toList();
    }

    private static String format(double seconds) {
        return String.format(Locale.ROOT, "%.3f", seconds);
    }
}
