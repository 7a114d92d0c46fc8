package quern.common.cluster;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Network;

/**
 * Keeps track of who the masters are and which of them leads, until the network is closed.
 *
 * <p>It asks the leader every second, and all the masters while the leader is silent or unknown. Silence alone is no
 * reason to leave a leader, which may just be busy. Once another leads in a later term, the connection to the old one
 * is closed, so that the calls that wait on it move over.
 */
final class LeaderWatch {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration SUSPICIOUS_SILENCE = Duration.ofMillis(250);
    private static final Duration SEARCH_INTERVAL = Duration.ofMillis(100);
    private static final Duration SEARCH_TIMEOUT = Duration.ofSeconds(5);

    private final Network network;
    private final Duration callTimeout;
    private final Consumer<List<Address>> learned;

    // Guarded by this. Nobody's callbacks but `learned` run under the lock.
    private final Set<Address> beingAsked = new HashSet<>();
    private final RollCall rollCall = new RollCall(SEARCH_TIMEOUT);
    private CompletableFuture<Address> nextLeader = new CompletableFuture<>();
    private List<Address> masters;
    private Address leader;
    private boolean leads;
    private long term;
    private boolean started;
    private boolean wasAnswered;
    private boolean searching;

    LeaderWatch(Network network, List<Address> masters, Duration callTimeout, Consumer<List<Address>> learned) {
        this.network = network;
        this.masters = masters.stream().distinct().toList();
        this.callTimeout = callTimeout;
        this.learned = learned;
        leader = masters.getFirst();
    }

    synchronized List<Address> masters() {
        return masters;
    }

    synchronized Address lastLeader() {
        return leader;
    }

    synchronized void consider(List<Address> more) {
        setMasters(Stream.concat(masters.stream(), more.stream()));
    }

    void start() {
        synchronized (this) {
            if (started) {
                return;
            }
            started = true;
        }
        checkRegularly();
    }

    /** Makes the call once a leader is known, or fails with why there is none. A lone master is called unasked. */
    <R> CompletableFuture<R> withLeader(Function<Address, CompletableFuture<R>> call) {
        start();
        CompletableFuture<Address> awaited;
        Address known;
        synchronized (this) {
            awaited = takesCalls() || network.isClosed() ? null : nextLeader;
            known = leader;
        }
        if (awaited == null) {
            return call.apply(known);
        }
        search();
        return awaited.thenCompose(call);
    }

    /** Asks a master that has failed a call whether it still leads. */
    void doubt(Address master) {
        if (master.equals(lastLeader())) {
            ask(master);
        }
    }

    private synchronized boolean takesCalls() {
        return leads || masters.size() == 1;
    }

    private synchronized boolean needsSearch() {
        return masters.size() > 1 && (!leads || beingAsked.contains(leader));
    }

    private void checkRegularly() {
        if (!takesCalls()) {
            search();
        } else {
            ask(lastLeader());
            after(SUSPICIOUS_SILENCE, this::search);
        }
        after(CHECK_INTERVAL, this::checkRegularly);
    }

    private void search() {
        synchronized (this) {
            if (searching) {
                return;
            }
            searching = true;
        }
        askAllRepeatedly();
    }

    private void askAllRepeatedly() {
        synchronized (this) {
            searching = needsSearch();
            if (!searching) {
                rollCall.clear();
                return;
            }
        }
        masters().forEach(this::ask);
        after(SEARCH_INTERVAL, this::askAllRepeatedly);
    }

    private void after(Duration delay, Runnable step) {
        if (network.isClosed()) {
            takeWaiters().cancel(false);
        } else {
            CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(step);
        }
    }

    private void ask(Address master) {
        Duration timeout;
        synchronized (this) {
            if (!beingAsked.add(master)) {
                return;
            }
            // A question that times out takes its connection down, with every call on it. And the first answer
            // waits for this process too, which may take long to set up TLS on a busy machine.
            timeout = !wasAnswered || (master.equals(leader) && takesCalls()) ? callTimeout : SEARCH_TIMEOUT;
        }
        CompletableFuture.completedFuture(master)
                .thenCompose(_ -> network.connection(master).call(new Masters.GetMasters(), timeout))
                .whenComplete((answer, failure) -> note(master, answer, failure).run());
    }

    /** Takes in an answer or a failure, and returns what is left to do outside the lock. */
    private synchronized Runnable note(Address master, @Nullable Masters answer, Throwable failure) {
        beingAsked.remove(master);
        wasAnswered |= answer != null;
        boolean isLeader = master.equals(leader);
        if (answer != null && answer.self().leader() && (isLeader || !leads || answer.term() > term)) {
            return follow(master, answer);
        }
        if (isLeader && leads) {
            leads = false;
            rollCall.clear();
        }
        if (answer == null) {
            rollCall.absent(master, QuernException.from(failure));
        } else {
            rollCall.present(master, answer);
            if (!leads) {
                setMasters(Stream.concat(masters.stream(), membersAsReached(master, answer)));
            }
        }
        if (leads || !rollCall.isOver(masters)) {
            return () -> {};
        }
        QuernException verdict = rollCall.whyNoLeader();
        CompletableFuture<Address> awaited = takeWaiters();
        return () -> awaited.completeExceptionally(verdict);
    }

    private Runnable follow(Address master, Masters answer) {
        Address former = leader;
        leader = master;
        leads = true;
        term = answer.term();
        setMasters(Stream.concat(membersAsReached(master, answer), Stream.of(master)));
        CompletableFuture<Address> awaited = takeWaiters();
        return () -> {
            awaited.complete(master);
            if (!former.equals(master)) {
                network.disconnect(former, ErrorCode.NOT_LEADER, "it no longer leads");
            }
        };
    }

    private synchronized CompletableFuture<Address> takeWaiters() {
        CompletableFuture<Address> awaited = nextLeader;
        nextLeader = new CompletableFuture<>();
        return awaited;
    }

    /** A master keeps the address at which it has answered: its own may be of no use from here, as behind a tunnel. */
    private static Stream<Address> membersAsReached(Address master, Masters answer) {
        return answer.members().stream()
                .map(member -> member.equals(answer.self().address()) ? master : member);
    }

    private void setMasters(Stream<Address> latest) {
        List<Address> distinct = latest.distinct().toList();
        if (!Set.copyOf(distinct).equals(Set.copyOf(masters))) {
            masters = distinct;
            learned.accept(distinct);
        }
    }
}
