package quern.master.loop;

import java.util.function.BooleanSupplier;
import quern.common.error.QuernException;
import quern.common.rpc.Call;

/** Work that a handler leaves for later events. */
public final class Steps {
    /** Small enough that a slice takes a few milliseconds. */
    private static final int UNITS_PER_SLICE = 2000;

    private Steps() {}

    /** The work as a step that, like a handler, fails the call by throwing. */
    public static Runnable forCall(Call<?> call, Runnable work) {
        return () -> {
            try {
                work.run();
            } catch (QuernException e) {
                call.fail(e);
            }
        };
    }

    /** Repeats a unit of work until it returns false, letting other events in. The first slice runs at once. */
    public static void repeat(Environment environment, BooleanSupplier unit, Runnable then) {
        for (int i = 0; i < UNITS_PER_SLICE; i++) {
            if (!unit.getAsBoolean()) {
                then.run();
                return;
            }
        }
        environment.later(() -> repeat(environment, unit, then));
    }
}
