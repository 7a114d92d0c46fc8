package quern.common.rpc;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/**
 * Calls the master, riding out its restart. A call keeps its id across tries, so that a change applies once.
 *
 * <p>A master that has never answered is not waited for: most likely no cluster is running, and the user should hear
 * that at once.
 */
public final class MasterClient {
    /** The longest that the master holds a long poll. */
    public static final Duration LONG_POLL = Duration.ofSeconds(10);

    private static final Duration CALL_TIMEOUT = LONG_POLL.multipliedBy(3);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final long MAX_PAUSE_MILLIS = 250;

    private final Network network;
    private final Address address;
    private volatile boolean hasAnswered;

    public MasterClient(Network network, Address address) {
        this.network = network;
        this.address = address;
    }

    /** A client that waits for the master from its first call, for a process that knows there is one. */
    public static MasterClient patient(Network network, Address address) {
        MasterClient client = new MasterClient(network, address);
        client.hasAnswered = true;
        return client;
    }

    public Network network() {
        return network;
    }

    public Address address() {
        return address;
    }

    public <R> R call(Request<R> request) {
        return Futures.await(send(request));
    }

    public <R> CompletableFuture<R> send(Request<R> request) {
        return send(Connection.newCallId(), request, System.nanoTime() + PATIENCE.toNanos(), 10);
    }

    /** One try, for callers that repeat themselves anyway, as heartbeats do. */
    public <R> CompletableFuture<R> sendOnce(Request<R> request) {
        return network.connection(address).call(request, CALL_TIMEOUT);
    }

    private <R> CompletableFuture<R> send(long id, Request<R> request, long deadlineNanos, long pauseMillis) {
        return network.connection(address)
                .call(id, request, CALL_TIMEOUT)
                .thenApply(reply -> {
                    hasAnswered = true;
                    return reply;
                })
                .exceptionallyCompose(cause -> {
                    boolean unreachable = QuernException.from(cause).code() == ErrorCode.UNAVAILABLE;
                    if (!unreachable || !hasAnswered || System.nanoTime() - deadlineNanos > 0) {
                        return CompletableFuture.failedFuture(cause);
                    }
                    return new CompletableFuture<Done>()
                            .completeOnTimeout(Done.DONE, pauseMillis, TimeUnit.MILLISECONDS)
                            .thenCompose(
                                    _ -> send(id, request, deadlineNanos, Math.min(2 * pauseMillis, MAX_PAUSE_MILLIS)));
                });
    }
}
