package quern.harness;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ConditionFactory;

/** How long tests wait for real processes, which may share a loaded machine. */
public final class Waiting {
    private Waiting() {}

    /** Less than the default task timeout, so that a wait is not met by a task that merely timed out. */
    public static ConditionFactory eventually() {
        return upTo(Duration.ofSeconds(90));
    }

    /** For what takes many processes, such as a whole cluster's recovery. */
    public static ConditionFactory patiently() {
        return upTo(Duration.ofMinutes(3));
    }

    private static ConditionFactory upTo(Duration limit) {
        return await().atMost(limit)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread();
    }
}
