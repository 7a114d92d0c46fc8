package quern.shell.stream;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.engine.streaming.StreamJob;
import quern.shell.cli.Converters;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.jobs.JobFlags;
import quern.shell.jobs.Submission;

@Command(
        description = {
            "Run a job whose mapper and reducer are commands, in any language.",
            "Each runs under bash -o pipefail, reads lines and prints lines."
        })
public final class StreamCommand implements Subcommand {
    @Parameters(
            arity = "2..*",
            paramLabel = "IN... OUT",
            hideParamSyntax = true,
            description = "The files, directories or globs to read; the directory to make.")
    private List<String> paths;

    @Option(
            names = "--mapper",
            required = true,
            paramLabel = "CMD",
            description = "Reads the input's lines. QUERN_INPUT_FILE names their file.")
    private String mapper;

    @Option(
            names = "--combiner",
            paramLabel = "CMD",
            description = "Shrinks a mapper's sorted lines before they cross the network.")
    private @Nullable String combiner;

    @Option(
            names = "--reducer",
            paramLabel = "CMD",
            description = "Reads a whole partition, sorted by key. With none, the mapper's lines are the output.")
    private @Nullable String reducer;

    @Option(
            names = "--key-fields",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "How many tab-separated fields make the key. The default is 1.")
    private @Nullable Integer keyFields;

    @Option(
            names = "--partition-fields",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "How many of them choose the reducer. Fewer give a secondary sort.")
    private @Nullable Integer partitionFields;

    @Option(names = "--pool-files", description = "Give one mapper process many small files, and no QUERN_INPUT_FILE.")
    private boolean poolFiles;

    @Mixin
    private JobFlags flags;

    @Override
    public void run(Session session) throws IOException {
        Map<String, String> params = new HashMap<>();
        put(params, StreamJob.MAPPER, mapper);
        put(params, StreamJob.COMBINER, combiner);
        put(params, StreamJob.REDUCER, reducer);
        put(params, StreamJob.KEY_FIELDS, keyFields);
        put(params, StreamJob.PARTITION_FIELDS, partitionFields);
        put(params, StreamJob.POOL_FILES, poolFiles ? "true" : null);
        flags.run(
                session,
                new Submission(
                        "stream",
                        StreamJob.class.getName(),
                        List.of(),
                        paths.subList(0, paths.size() - 1),
                        paths.getLast(),
                        params));
    }

    private static void put(Map<String, String> params, String option, @Nullable Object value) {
        if (value == null) {
            return;
        }
        // The shell would run an empty command with success, and the job would lose every line.
        if (value.toString().isBlank()) {
            throw new QuernException(
                    ErrorCode.USAGE, "--" + option + " is empty. To pass lines on as they are, use cat.");
        }
        params.put(option, value.toString());
    }
}
