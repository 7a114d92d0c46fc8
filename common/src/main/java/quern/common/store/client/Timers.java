package quern.common.store.client;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The thread for the client's periodic duties, none of which blocks. The common pool may be busy with a job's code. */
final class Timers {
    static final ScheduledExecutorService SHARED = create();

    private Timers() {}

    private static ScheduledExecutorService create() {
        ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().name("store-timers").daemon().factory());
        timers.setRemoveOnCancelPolicy(true);
        return timers;
    }
}
