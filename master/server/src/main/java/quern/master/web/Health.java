package quern.master.web;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.MasterClient;
import quern.common.store.FileProtocol;
import quern.master.web.http.Exchange;
import quern.master.web.http.Router;

/** Tells anyone whether this port is of use, which it is while a leader answers. */
final class Health implements Router.Handler {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final MasterClient master;
    private @Nullable CompletableFuture<Boolean> probe;
    private long probedNanos;

    Health(MasterClient master) {
        this.master = master;
    }

    @Override
    public void handle(Exchange exchange) throws IOException {
        boolean healthy = probe().copy()
                .completeOnTimeout(false, PATIENCE.toNanos(), TimeUnit.NANOSECONDS)
                .join();
        exchange.json(healthy ? 200 : 503, Map.of("status", healthy ? "ok" : "no leader"));
    }

    /** Callers share a recent probe, so that strangers cannot keep the master's thread busy. */
    private synchronized CompletableFuture<Boolean> probe() {
        if (probe == null || (probe.isDone() && System.nanoTime() - probedNanos > FRESH.toNanos())) {
            probedNanos = System.nanoTime();
            probe = master.send(new FileProtocol.Stat("/")).handle((_, failure) -> failure == null);
        }
        return probe;
    }
}
