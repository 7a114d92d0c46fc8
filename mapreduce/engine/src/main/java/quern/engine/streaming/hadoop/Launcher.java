package quern.engine.streaming.hadoop;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quern.api.InputPart;
import quern.api.TaskContext;
import quern.common.job.TaskFailure;
import quern.engine.failure.TaskAbort;
import quern.engine.streaming.script.Command;

/** Starts a script as Hadoop does: with no shell, among its archives, and with the job's properties in its environment. */
final class Launcher {
    /** Spaces separate words, and so does each quotation mark. */
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"?|'([^']*)'?|([^ '\"]+)");

    /** Linux starts no program with a variable of more than 128 KiB. */
    private static final int MAX_VALUE_CHARS = 20_000;

    private final Configuration conf;
    private final Command.Manners manners;
    private final int maxValueChars;
    private boolean unpacked;

    Launcher(Configuration conf) {
        this.conf = conf;
        this.manners =
                new Command.Manners(true, !conf.isTrue(Property.EXIT_STATUS_COUNTS), conf.get(Property.REPORT_PREFIX));
        int limit = conf.count(Property.VALUE_LIMIT, -1);
        this.maxValueChars = limit < 0 ? MAX_VALUE_CHARS : Math.min(limit, MAX_VALUE_CHARS);
    }

    Command command(Property script, TaskContext task, @Nullable InputPart<?> part) {
        if (!unpacked) {
            conf.under(Configuration.ARCHIVE).forEach((name, archive) -> unpack(archive, name, task));
            unpacked = true;
        }
        String text = conf.get(script);
        List<String> words = words(text);
        File shipped = new File(task.directory().toFile(), words.getFirst());
        if (!words.getFirst().contains("/") && shipped.isFile()) {
            words.set(0, shipped.getAbsolutePath());
        }
        return new Command(
                script.name().toLowerCase(Locale.ROOT),
                text,
                words,
                environment(script != Property.REDUCER, task, part),
                manners);
    }

    static List<String> words(String command) {
        List<String> words = new ArrayList<>();
        for (Matcher found = WORD.matcher(command); found.find(); ) {
            String word = Objects.requireNonNullElse(
                    found.group(1), Objects.requireNonNullElse(found.group(2), found.group()));
            if (!word.isEmpty()) {
                words.add(word);
            }
        }
        return words;
    }

    private static void unpack(String archive, String name, TaskContext task) {
        try {
            Archives.unpack(task.directory().resolve(archive), task.directory().resolve(name), task::keepAlive);
        } catch (IOException | InvalidPathException e) {
            throw TaskAbort.of(new TaskFailure(
                    TaskFailure.Blame.CODE,
                    "The archive " + name + " cannot be unpacked. "
                            + Objects.toString(e.getMessage(), "It ends too soon") + ".",
                    "",
                    null));
        }
    }

    private Map<String, String> environment(boolean inMap, TaskContext task, @Nullable InputPart<?> part) {
        Map<String, String> environment = new HashMap<>();
        String assignments = conf.get(inMap ? Property.MAP_ENVIRONMENT : Property.REDUCE_ENVIRONMENT);
        for (String assignment :
                (assignments.isEmpty() ? conf.get(Property.TASK_ENVIRONMENT) : assignments).split(",", -1)) {
            int equals = assignment.indexOf('=');
            if (equals > 0) {
                environment.put(assignment.substring(0, equals).strip(), expand(assignment.substring(equals + 1)));
            }
        }
        propertiesOf(inMap, task, part).values().forEach((key, value) -> {
            if (!key.startsWith("quern.")) {
                environment.put(
                        key.replaceAll("[^A-Za-z0-9]", "_"),
                        value.substring(0, Math.min(value.length(), maxValueChars)));
            }
        });
        environment.putAll(conf.under(Configuration.VARIABLE));
        return environment;
    }

    /** Replaces each {@code $NAME} by the node's variable, as in {@code PATH=$PATH:/opt/bin}. */
    private static String expand(String value) {
        return Pattern.compile("\\$\\{?([A-Za-z_]\\w*)}?")
                .matcher(value)
                .replaceAll(name -> Matcher.quoteReplacement(Objects.toString(System.getenv(name.group(1)), "")));
    }

    private Configuration propertiesOf(boolean inMap, TaskContext task, @Nullable InputPart<?> part) {
        String job = task.jobId() + "_0001";
        String id = String.format(Locale.ROOT, "%s_%s_%06d", job, inMap ? "m" : "r", task.task());
        Configuration own = new Configuration(conf.values())
                .set(Property.REDUCES, conf.get(Property.REDUCES))
                .set(Property.JOB_NAME, conf.get(Property.JOB_NAME))
                .set(Property.JOB_ID, "job_" + job)
                .set(Property.TASK_ID, "task_" + id)
                .set(Property.ATTEMPT_ID, "attempt_" + id + "_0")
                .set(Property.PARTITION, task.task())
                .set(Property.IS_MAP, inMap);
        if (inMap) {
            own.set(Property.MAPS, task.tasks());
        }
        if (part != null) {
            own.set(Property.INPUT_FILE, conf.get(Property.FILE_SYSTEM) + part.path())
                    .set(Property.INPUT_START, part.offset())
                    .set(Property.INPUT_LENGTH, part.length());
        }
        return own;
    }
}
