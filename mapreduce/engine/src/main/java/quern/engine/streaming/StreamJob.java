package quern.engine.streaming;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import quern.api.Args;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.PairMapper;
import quern.api.Pairs;
import quern.api.Plan;
import quern.api.Records;
import quern.api.TaskContext;
import quern.engine.memory.Words;
import quern.engine.streaming.script.Command;

/** The job of {@code quern stream}. Its parameters have the names of that command's options. */
public final class StreamJob implements Job {
    public static final String MAPPER = "mapper";
    public static final String COMBINER = "combiner";
    public static final String REDUCER = "reducer";
    public static final String KEY_FIELDS = "key-fields";
    public static final String PARTITION_FIELDS = "partition-fields";
    public static final String POOL_FILES = "pool-files";

    private static final long SEED = 0x6A09E667F3BCC909L;
    private static final Fields FIELDS = new Fields("\t");

    @Override
    public Plan plan(Args args) {
        String mapper = args.param(MAPPER);
        boolean namesFile = !args.params().containsKey(POOL_FILES);
        Records<Bytes> lines = ScriptMapper.over(
                Input.lines(args.inputs()),
                (task, part) -> command(
                        MAPPER,
                        mapper,
                        task,
                        namesFile ? Map.of("QUERN_INPUT_FILE", part == null ? "" : part.path()) : Map.of()));
        if (args.params().containsKey(REDUCER)) {
            lines = shuffle(lines, args).reduce(ScriptReducer.reducer(commandOf(REDUCER, args), Bytes.EMPTY, true));
        } else {
            for (String option : List.of(COMBINER, KEY_FIELDS, PARTITION_FIELDS)) {
                if (args.params().containsKey(option)) {
                    throw new IllegalArgumentException(
                            "--" + option + " needs a --reducer. To sort and do no more, use --reducer cat.");
                }
            }
        }
        return lines.write(Output.text(args.output()));
    }

    private static Pairs<Bytes, Bytes> shuffle(Records<Bytes> lines, Args args) {
        int keyFields = args.count(KEY_FIELDS, 1);
        int partitionFields = args.count(PARTITION_FIELDS, keyFields);
        if (partitionFields > keyFields) {
            throw new IllegalArgumentException("--partition-fields " + partitionFields
                    + " is more than the key has. Add --key-fields " + partitionFields + ".");
        }
        // The value keeps its tab, so that key and value are the line as it was printed.
        PairMapper<Bytes, Bytes, Bytes> split = (line, out) -> {
            int end = FIELDS.endOf(line, keyFields);
            out.emit(line.slice(0, end), line.slice(end));
        };
        Pairs<Bytes, Bytes> pairs = lines.mapToPairs(Codec.BYTES, Codec.BYTES, split);
        if (args.params().containsKey(COMBINER)) {
            pairs = pairs.combine(ScriptReducer.combiner(commandOf(COMBINER, args), Bytes.EMPTY, split));
        }
        if (partitionFields == keyFields) {
            return pairs;
        }
        return pairs.partitionBy((key, partitions) -> Math.floorMod(
                Words.hash(key.array(), key.offset(), FIELDS.endOf(key, partitionFields), SEED), partitions));
    }

    private static Function<TaskContext, Command> commandOf(String role, Args args) {
        String text = args.param(role);
        return task -> command(role, text, task, Map.of());
    }

    private static Command command(String role, String text, TaskContext task, Map<String, String> input) {
        Map<String, String> environment = new HashMap<>(input);
        environment.put("QUERN_JOB_ID", task.jobId());
        environment.put("QUERN_TASK", Integer.toString(task.task()));
        environment.put("QUERN_TASKS", Integer.toString(task.tasks()));
        environment.put("PATH", Objects.toString(System.getenv("PATH"), "/usr/bin:/bin") + ":" + task.directory());
        return new Command(
                role, text, List.of("bash", "-o", "pipefail", "-c", text), environment, Command.Manners.USUAL);
    }
}
