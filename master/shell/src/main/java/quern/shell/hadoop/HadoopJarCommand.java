package quern.shell.hadoop;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.engine.streaming.hadoop.Configuration;
import quern.engine.streaming.hadoop.HadoopJob;
import quern.engine.streaming.hadoop.Property;
import quern.shell.cli.Cli;
import quern.shell.cli.Exit;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.jobs.JobFlags;
import quern.shell.jobs.Submission;

@Command(
        description = "Run a Hadoop Streaming job, with Hadoop's own options.",
        customSynopsis = "quern hadoop jar ANY-streaming.jar -input IN... -output OUT -mapper CMD [OPTIONS]",
        footer = {
            "",
            "Hadoop's options: -input -output -mapper -combiner -reducer -numReduceTasks -partitioner",
            "-inputformat -cmdenv -file -files -archives -D -conf -fs -background.",
            "Quern's, among them: --local --force --json --quiet."
        })
public final class HadoopJarCommand implements Subcommand {
    private static final int FAILED = 1;
    private static final int OUTPUT_EXISTS = 4;
    private static final int CANNOT_LAUNCH = 5;
    private static final int INTERRUPTED = 6;
    private static final long USUAL_SPLIT_BYTES = 64 << 20;
    private static final long MAX_SPLIT_BYTES = 1L << 40;
    private static final Duration NO_TIMEOUT = Duration.ofDays(365);

    @Parameters(arity = "1..*", hidden = true)
    private List<String> words;

    @Command
    private static final class Submit implements Subcommand {
        private final Submission job;

        @Mixin
        private JobFlags flags;

        Submit(Submission job) {
            this.job = job;
        }

        @Override
        public void run(Session session) throws IOException {
            flags.run(session, job);
        }
    }

    @Override
    public void define(CommandSpec spec) {
        spec.parser().stopAtPositional(true);
    }

    @Override
    public void run(Session session) throws IOException {
        if (words.contains("-help") || words.contains("--help") || words.contains("-info")) {
            session.console()
                    .print(Cli.parser("hadoop jar", new HadoopJarCommand())
                            .getUsageMessage(CommandLine.Help.Ansi.OFF)
                            .stripTrailing());
            return;
        }
        if (words.contains("--quiet")) {
            session.console().setQuiet(true);
        }
        int status = FAILED;
        try {
            StreamingArguments arguments = parse();
            try (Shipment shipment = new Shipment(session, arguments.conf)) {
                for (String file : arguments.files) {
                    shipment.add(file, false);
                }
                for (String archive : arguments.archives) {
                    shipment.add(archive, true);
                }
                status = CANNOT_LAUNCH;
                submit(session, arguments, shipment.files());
            }
        } catch (IllegalArgumentException e) {
            throw fail(session, new QuernException(ErrorCode.USAGE, String.valueOf(e.getMessage())), FAILED);
        } catch (IOException | RuntimeException e) {
            throw fail(session, QuernException.from(e), status);
        }
    }

    private StreamingArguments parse() throws IOException {
        String jar = words.getFirst();
        if (!jar.substring(jar.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT).contains("streaming")) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    jar
                            + " is not Hadoop's streaming jar, and no other Hadoop program can run here. Port it to Quern's API, and use 'quern run --jar'.");
        }
        return StreamingArguments.parse(words.subList(1, words.size()));
    }

    private static Exit fail(Session session, QuernException failure, int otherwise) {
        session.console().error(failure.getMessage() + "\nStreaming Command Failed!");
        return new Exit(
                switch (failure.code()) {
                    case USAGE, USER_CODE -> FAILED;
                    case ALREADY_EXISTS -> OUTPUT_EXISTS;
                    case CANCELLED -> INTERRUPTED;
                    default -> otherwise;
                });
    }

    private static void submit(Session session, StreamingArguments arguments, List<Path> files) throws IOException {
        Configuration conf = arguments.conf;
        boolean localByDefault = conf.get(Property.FILE_SYSTEM).matches("local|file:.*");
        Location output = Location.of(conf.get(Property.OUTPUT), localByDefault);
        List<String> inputs = new ArrayList<>();
        for (String text : arguments.inputs) {
            Location input = Location.of(text, localByDefault);
            if (input.local() != output.local()) {
                throw new QuernException(
                        ErrorCode.USAGE,
                        "Of " + text + " and " + conf.get(Property.OUTPUT)
                                + " one is on this machine and one in the store. A job can use either, but not both.");
            }
            inputs.add(input.path());
        }
        String scheme = output.local() ? "file:" : "hdfs://quern";
        conf.set(Property.FILE_SYSTEM, scheme)
                .set(
                        Property.INPUTS,
                        inputs.stream().map(input -> scheme + input).collect(Collectors.joining(",")))
                .set(Property.OUTPUT, scheme + output.path())
                .set(Property.USER, Location.USER);

        List<String> options = new ArrayList<>(arguments.jobFlags);
        options.addAll(optionsFor(conf, output.local()));
        files.forEach(file -> options.add("--file=" + file));
        Submission job = new Submission(
                conf.get(Property.JOB_NAME),
                HadoopJob.class.getName(),
                List.of(),
                inputs,
                output.path(),
                conf.values());
        OwnCommand.run(session, new Submit(job), options);
    }

    /** The properties that say how to run a job, as Quern's options. */
    private static List<String> optionsFor(Configuration conf, boolean local) {
        List<String> options = new ArrayList<>();
        long timeoutMillis = conf.number(Property.TIMEOUT, 0, Long.MAX_VALUE);
        options.add("--task-timeout="
                + (timeoutMillis == 0 ? NO_TIMEOUT.toMillis() : Math.min(timeoutMillis, NO_TIMEOUT.toMillis())) + "ms");
        long splitBytes = conf.number(Property.MIN_SPLIT, 0, Long.MAX_VALUE);
        if (splitBytes > USUAL_SPLIT_BYTES) {
            options.add("--split-size=" + Math.min(splitBytes, MAX_SPLIT_BYTES));
        }
        long replicas = conf.number(Property.REPLICATION, 0, Short.MAX_VALUE);
        if (local || replicas > 0) {
            options.add(local ? "--local" : "--replicas=" + replicas);
        }
        if (!conf.isTrue(Property.MAP_SPECULATION) || !conf.isTrue(Property.REDUCE_SPECULATION)) {
            options.add("--no-backups");
        }
        return options;
    }
}
