package quern.common.cluster;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Connection;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.rpc.Network;
import quern.common.rpc.Request;

/**
 * Calls whichever master leads, riding out restarts and elections. A call keeps its id across tries, so that a change
 * applies once.
 *
 * <p>A cluster that has never served this client is waited for only while it elects a leader. If its master, or a
 * majority of its masters, is down, the user should hear that at once.
 */
public final class MasterClient {
    /** The longest that the master holds a long poll. */
    public static final Duration LONG_POLL = Duration.ofSeconds(10);

    private static final Duration CALL_TIMEOUT = LONG_POLL.multipliedBy(3);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final long MAX_PAUSE_MILLIS = 250;

    private final Network network;
    private final LeaderWatch watch;
    private volatile boolean wasServed;

    public MasterClient(Network network, Address master) {
        this(network, List.of(master));
    }

    /** Any of the masters will do: the client learns of the others. */
    public MasterClient(Network network, List<Address> masters) {
        this(network, masters, _ -> {});
    }

    /** Tells {@code learned}, on a network thread, whenever the list of masters changes. */
    public MasterClient(Network network, List<Address> masters, Consumer<List<Address>> learned) {
        this.network = network;
        this.watch = new LeaderWatch(network, masters, CALL_TIMEOUT, learned);
    }

    /** A client that waits for the masters from its first call, for a process that knows there are some. */
    public static MasterClient patient(Network network, List<Address> masters) {
        MasterClient client = new MasterClient(network, masters);
        client.wasServed = true;
        return client;
    }

    public Network network() {
        return network;
    }

    /** The master that led when this client last knew. */
    public Address address() {
        return watch.lastLeader();
    }

    /** All the masters that this client knows of. */
    public List<Address> masters() {
        return watch.masters();
    }

    /** Looks for the leader among these too. */
    public void consider(List<Address> more) {
        watch.consider(more);
    }

    /** Starts to connect and to look for the leader, which the first call would otherwise do. */
    public void connect() {
        watch.start();
    }

    public <R> R call(Request<R> request) {
        return Futures.await(send(request));
    }

    public <R> CompletableFuture<R> send(Request<R> request) {
        return new Tries<>(request).next();
    }

    /** One try, for callers that repeat themselves anyway, as heartbeats do. */
    public <R> CompletableFuture<R> sendOnce(Request<R> request) {
        return watch.withLeader(leader -> callAt(leader, Connection.newCallId(), request))
                .exceptionallyCompose(cause -> CompletableFuture.failedFuture(forCaller(QuernException.from(cause))));
    }

    private <R> CompletableFuture<R> callAt(Address master, long id, Request<R> request) {
        return network.connection(master).call(id, request, CALL_TIMEOUT).whenComplete((_, cause) -> {
            if (cause != null && mayPass(QuernException.from(cause))) {
                watch.doubt(master);
            }
        });
    }

    private static boolean mayPass(QuernException failure) {
        return failure.code() == ErrorCode.UNAVAILABLE || failure.code() == ErrorCode.NOT_LEADER;
    }

    /** Callers need not know that there are several masters. */
    private static QuernException forCaller(QuernException failure) {
        return failure.code() == ErrorCode.NOT_LEADER
                ? new QuernException(ErrorCode.UNAVAILABLE, failure.getMessage())
                : failure;
    }

    /** The tries of one call, each begun by the failure of the last. */
    private final class Tries<R> {
        private final Request<R> request;
        private final long id = Connection.newCallId();
        private final long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        private long pauseMillis = 5;
        private boolean foundLeader;
        private boolean wasSent;

        Tries(Request<R> request) {
            this.request = request;
        }

        CompletableFuture<R> next() {
            foundLeader = false;
            return watch.withLeader(leader -> {
                        foundLeader = true;
                        wasSent = true;
                        return callAt(leader, id, request);
                    })
                    .thenApply(reply -> {
                        wasServed = true;
                        return reply;
                    })
                    .exceptionallyCompose(cause -> after(QuernException.from(cause)));
        }

        private CompletableFuture<R> after(QuernException failure) {
            if (!mayPass(failure)) {
                return CompletableFuture.failedFuture(failure);
            }
            boolean anotherMayLead = failure.code() == ErrorCode.NOT_LEADER
                    || (foundLeader && masters().size() > 1);
            if (!(wasServed || anotherMayLead) || System.nanoTime() - deadlineNanos > 0) {
                return CompletableFuture.failedFuture(lastWord(failure));
            }
            pauseMillis = Math.min(2 * pauseMillis, MAX_PAUSE_MILLIS);
            return new CompletableFuture<Done>()
                    .completeOnTimeout(Done.DONE, pauseMillis, TimeUnit.MILLISECONDS)
                    .thenCompose(_ -> next());
        }

        private QuernException lastWord(QuernException failure) {
            if (request instanceof Request.Once && wasSent && !foundLeader) {
                return new QuernException(
                        ErrorCode.UNAVAILABLE,
                        failure.getMessage() + " The last change had been sent already, and may still take effect.");
            }
            return forCaller(failure);
        }
    }
}
