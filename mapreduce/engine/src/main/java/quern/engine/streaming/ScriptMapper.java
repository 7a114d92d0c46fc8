package quern.engine.streaming;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.Emitter;
import quern.api.Input;
import quern.api.InputFormat;
import quern.api.InputPart;
import quern.api.Mapper;
import quern.api.Plan;
import quern.api.Records;
import quern.api.TaskContext;
import quern.engine.streaming.script.Command;

/**
 * Pipes a task's input through a script. A process's environment cannot change, so a part of the input for which the
 * command differs, as it does when it names another file, gets a new process.
 */
public final class ScriptMapper extends ScriptStep implements Mapper<Bytes, Bytes> {
    /** Says how to run the mapper on a part of the input. A task that has none still runs it once. */
    @FunctionalInterface
    public interface Commands {
        Command of(TaskContext task, @Nullable InputPart<?> part);
    }

    private final Commands commands;
    private @Nullable Emitter<Bytes> out;
    private @Nullable Command current;
    private String firstPart = "";

    private ScriptMapper(Commands commands) {
        this.commands = commands;
    }

    /** The lines that the script prints when it is given the input's records as lines. */
    public static Records<Bytes> over(Input<Bytes> input, Commands commands) {
        ScriptMapper mapper = new ScriptMapper(commands);
        InputFormat<Bytes> announcing = part -> {
            mapper.turnTo(part);
            input.format().read(part);
        };
        return Plan.read(new Input<>(input.paths(), announcing)).flatMap(mapper);
    }

    @Override
    public void setUp(Emitter<Bytes> emitter) {
        out = emitter;
    }

    private void turnTo(@Nullable InputPart<?> part) {
        Emitter<Bytes> lines = requireNonNull(out);
        Command command = commands.of(lines.context(), part);
        if (!command.equals(current)) {
            firstPart = describe(part);
            start(command, lines.context(), firstPart, lines::emit);
            current = command;
        } else {
            script().describeInput("the input that begins with " + firstPart + ", and had been sent as far as "
                    + describe(part));
        }
    }

    private static String describe(@Nullable InputPart<?> part) {
        if (part == null) {
            return "no input";
        }
        return part.length() == part.fileSize() ? part.path() : part.path() + " from byte " + part.offset();
    }

    @Override
    public void map(Bytes line, Emitter<Bytes> emitter) {
        script().write(line).endLine();
    }

    @Override
    public void close(Emitter<Bytes> emitter) {
        if (!isRunning()) {
            turnTo(null);
        }
        finish();
    }
}
