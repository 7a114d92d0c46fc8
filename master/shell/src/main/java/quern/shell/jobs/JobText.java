package quern.shell.jobs;

import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.common.job.AttemptId;
import quern.common.job.Counters;
import quern.common.job.JobStatus;
import quern.common.job.Locality;
import quern.common.job.TaskFailure;
import quern.common.settings.Units;
import quern.shell.console.Printable;
import quern.shell.console.Table;
import quern.shell.console.Words;

/** Puts a job's status into words. */
final class JobText {
    private static final Set<String> STANDARD_COUNTERS = Set.of(
            Counters.INPUT_BYTES,
            Counters.INPUT_RECORDS,
            Counters.SHUFFLE_BYTES,
            Counters.SHUFFLE_RECORDS,
            Counters.FETCHED_BYTES,
            Counters.SPILLS,
            Counters.OUTPUT_BYTES,
            Counters.OUTPUT_RECORDS);

    private JobText() {}

    /** What a job that has not ended is doing. */
    static String activity(JobStatus job) {
        String doing = job.waitingFor() != null
                ? "waiting: " + job.waitingFor()
                : job.stages().stream()
                        .filter(stage -> stage.running() > 0)
                        .map(stage -> stage.name() + " " + stage.done() + "/" + stage.tasks())
                        .collect(Collectors.joining(", "));
        return "job " + job.id() + "  " + job.millis() / 1000 + " s  " + doing;
    }

    static String headline(JobStatus job) {
        String state = switch (job.state()) {
            case WAITING -> "has been waiting for";
            case RUNNING -> "has been running for";
            case SUCCEEDED -> "succeeded in";
            case FAILED -> "failed after";
            case KILLED -> "was killed after";
        };
        return "Job " + job.id() + " (" + Printable.name(job.name()) + ") " + state + " " + Words.elapsed(job.millis())
                + ".";
    }

    static String summary(JobStatus job) {
        Table table = new Table();
        table.row("", "Read", volume(job, Counters.INPUT_RECORDS, Counters.INPUT_BYTES));
        table.row("", "Wrote", volume(job, Counters.OUTPUT_RECORDS, Counters.OUTPUT_BYTES) + ", to " + job.output());
        int maps = job.locality().values().stream().mapToInt(Integer::intValue).sum();
        if (maps > 0) {
            table.row(
                    "",
                    "Maps",
                    Stream.of(Locality.values())
                            .filter(locality -> job.locality().getOrDefault(locality, 0) > 0)
                            .map(locality -> job.locality().get(locality) + " " + Words.of(locality)
                                    + (locality == Locality.REMOTE ? "" : "-local"))
                            .collect(Collectors.joining(", ")));
        }
        new TreeMap<>(job.counters()).forEach((name, value) -> {
            if (!STANDARD_COUNTERS.contains(name)) {
                table.row("", "Counted", name + " = " + Words.number(value));
            }
        });
        return headline(job) + "\n" + String.join("\n", table.lines()) + remarks(job);
    }

    private static String volume(JobStatus job, String records, String bytes) {
        return Words.count(job.counters().getOrDefault(records, 0L), "record") + ", "
                + Units.formatSize(job.counters().getOrDefault(bytes, 0L));
    }

    /** The skipped records and the notes, each after a line break. */
    static String remarks(JobStatus job) {
        return Stream.concat(
                        job.skipped().stream().map(record -> "\nSkipped " + describe(record)),
                        job.notes().stream().map(note -> "\nNote: " + note))
                .collect(Collectors.joining());
    }

    /** The headline, and if the job failed the cause and where it struck. */
    static String failure(JobStatus job) {
        JobStatus.Failure failure = job.failure();
        if (failure == null) {
            return headline(job);
        }
        AttemptId attempt = failure.attempt();
        String place = attempt == null
                ? ""
                : "\nThis was task " + attempt.task() + " of stage " + attempt.stage() + ", on node " + failure.node()
                        + ".";
        return headline(job) + " " + cause(failure.cause()) + place;
    }

    /** The message, the user's own stack trace, and the record at hand. */
    static String cause(TaskFailure cause) {
        String detail = cause.detail().stripTrailing();
        // A stack trace begins with its exception's message, which is not worth saying twice.
        String firstLine = detail.lines().findFirst().orElse("");
        return cause.message()
                + (cause.message().contains(firstLine) ? detail.substring(firstLine.length()) : "\n" + detail)
                + (cause.record() == null ? "" : "\nIt was reading " + describe(cause.record()));
    }

    private static String describe(TaskFailure.BadRecord record) {
        return Printable.name(record.file()) + " at byte " + record.offset() + ": " + Printable.name(record.start());
    }
}
