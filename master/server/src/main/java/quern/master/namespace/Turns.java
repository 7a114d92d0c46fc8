package quern.master.namespace;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import quern.common.rpc.Call;
import quern.master.loop.Environment;
import quern.master.loop.Steps;

/**
 * Keeps changes to the namespace from overlapping. Most take one event. One that works through a large tree takes many
 * steps, and later changes wait for it, while reads, heartbeats and scheduling go on.
 */
final class Turns {
    private final Environment environment;
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private boolean busy;

    Turns(Environment environment) {
        this.environment = environment;
    }

    boolean isBusy() {
        return busy;
    }

    void take(Call<?> call, Runnable change) {
        if (busy || !waiting.isEmpty()) {
            waiting.add(Steps.forCall(call, change));
        } else {
            change.run();
        }
    }

    /** Keeps the turn until the unit of work returns false. */
    void keepFor(BooleanSupplier unit, Runnable then) {
        busy = true;
        Steps.repeat(environment, unit, () -> {
            busy = false;
            then.run();
            runWaitingSoon();
        });
    }

    private void runWaitingSoon() {
        if (!waiting.isEmpty()) {
            environment.later(() -> {
                if (!busy && !waiting.isEmpty()) {
                    waiting.removeFirst().run();
                    runWaitingSoon();
                }
            });
        }
    }
}
