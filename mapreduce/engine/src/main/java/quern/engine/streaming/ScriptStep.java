package quern.engine.streaming;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.Emitter;
import quern.api.Step;
import quern.api.TaskContext;
import quern.engine.streaming.script.Command;
import quern.engine.streaming.script.Script;

/** A step that runs one script at a time, and emits the lines that it prints. */
abstract class ScriptStep implements Step<Emitter<Bytes>> {
    private @Nullable Script running;

    final void start(Command command, TaskContext task, String input, Consumer<Bytes> onLine) {
        finish();
        running = Script.start(command, task, input, onLine);
    }

    final boolean isRunning() {
        return running != null;
    }

    final Script script() {
        return requireNonNull(running);
    }

    final void finish() {
        if (running != null) {
            running.finish();
            running = null;
        }
    }

    @Override
    public final void abort() {
        if (running != null) {
            running.kill();
            running = null;
        }
    }
}
