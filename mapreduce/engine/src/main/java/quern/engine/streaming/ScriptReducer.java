package quern.engine.streaming;

import java.util.function.Function;
import quern.api.Bytes;
import quern.api.Combiner;
import quern.api.Emitter;
import quern.api.PairMapper;
import quern.api.Reducer;
import quern.api.TaskContext;
import quern.engine.streaming.script.Command;
import quern.engine.streaming.script.Script;

/** Pipes sorted pairs through one script, each as a line: the key, a separator, the value. */
public final class ScriptReducer extends ScriptStep implements Reducer<Bytes, Bytes, Bytes> {
    private final Function<TaskContext, Command> command;
    private final Bytes separator;
    private final String input;
    private boolean heard;

    private ScriptReducer(
            Function<TaskContext, Command> command, Bytes separator, String input, boolean heardWithoutInput) {
        this.command = command;
        this.separator = separator;
        this.input = input;
        this.heard = heardWithoutInput;
    }

    /** A script that is given nothing still runs. {@code heardWithoutInput} says whether its lines then count. */
    public static Reducer<Bytes, Bytes, Bytes> reducer(
            Function<TaskContext, Command> command, Bytes separator, boolean heardWithoutInput) {
        return new ScriptReducer(command, separator, "partition ", heardWithoutInput);
    }

    /** {@code pairs} turns the script's lines back into pairs. */
    public static Combiner<Bytes, Bytes> combiner(
            Function<TaskContext, Command> command, Bytes separator, PairMapper<Bytes, Bytes, Bytes> pairs) {
        return new LineCombiner(new ScriptReducer(command, separator, "the output of map ", false), pairs);
    }

    @Override
    public void setUp(Emitter<Bytes> out) {
        TaskContext task = out.context();
        start(command.apply(task), task, input + task.task(), line -> {
            if (heard) {
                out.emit(line);
            }
        });
    }

    @Override
    public void reduce(Bytes key, Iterable<Bytes> values, Emitter<Bytes> out) {
        heard = true;
        Script script = script();
        for (Bytes value : values) {
            script.write(key).write(separator).write(value).endLine();
        }
    }

    @Override
    public void close(Emitter<Bytes> out) {
        finish();
    }
}
