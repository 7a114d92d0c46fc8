package quern.master;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.Masters;
import quern.common.cluster.Masters.GetMasters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Call;
import quern.common.rpc.ForwardingCall;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.master.consensus.MasterGroup;
import quern.master.consensus.TermJournal;
import quern.master.loop.MasterLoop;

/** One master of several. It begins a reign whenever it is elected, and refuses requests between reigns. */
final class GroupRole implements Role, Routes.Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(GroupRole.class);
    private static final long REVIEW_MILLIS = 25;

    private record Term(TermJournal journal, Reign reign, OpenCalls calls) {}

    private final Reign.Seat seat;
    private final MasterGroup group;
    private final Routes routes;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("succession").daemon().factory());
    private volatile @Nullable Term term;

    GroupRole(Reign.Seat seat, List<Address> masters) throws IOException {
        this.seat = seat;
        group = new MasterGroup(seat.network(), seat.dir(), seat.self().address(), masters, seat.settings());
        routes = Reign.routesTo(this, seat)
                .answer(GetMasters.class, _ -> describe())
                .onDisconnect(connection -> {
                    Term current = term;
                    if (current != null) {
                        current.reign().routes().disconnected(connection);
                    }
                });
        group.start(routes);
        thread.scheduleWithFixedDelay(this::review, 0, REVIEW_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void review() {
        try {
            Term current = term;
            if (current != null && !current.journal().isCurrent()) {
                end(current);
            }
            Optional<TermJournal> won = term == null ? group.lead() : Optional.empty();
            if (won.isPresent()) {
                begin(won.get());
            }
        } catch (IOException | RuntimeException | Error e) {
            stopUnlessDeposed(e);
        }
    }

    private void begin(TermJournal journal) throws IOException {
        long startNanos = System.nanoTime();
        journal.catchUp();
        term = new Term(journal, new Reign(seat, journal, journal.records(), this::stopUnlessDeposed), new OpenCalls());
        LOG.info("This master leads. It took over in {} ms.", (System.nanoTime() - startNanos) / 1_000_000);
    }

    private void end(Term ended) {
        term = null;
        ended.journal().close();
        ended.calls()
                .failAll(new QuernException(
                        ErrorCode.NOT_LEADER, "The master at " + seat.self().address() + " no longer leads."));
        ended.reign().close();
        LOG.info("This master no longer leads.");
    }

    /** The next review ends a reign whose journal has refused a commit. */
    private void stopUnlessDeposed(Throwable failure) {
        if (QuernException.from(failure).code() != ErrorCode.NOT_LEADER) {
            MasterLoop.halt(failure);
        }
    }

    @Override
    @SuppressWarnings("unchecked") // A GetStatus is answered with a ClusterStatus.
    public <R> void dispatch(Request<R> request, Call<R> call) {
        Term current = term;
        if (current == null) {
            throw group.refusal();
        }
        Call<R> answer = request instanceof GetStatus ? (Call<R>) withAllMasters((Call<ClusterStatus>) call) : call;
        current.reign().routes().dispatch(request, current.calls().watch(answer));
    }

    private Call<ClusterStatus> withAllMasters(Call<ClusterStatus> call) {
        return new ForwardingCall<>(call) {
            @Override
            public void reply(ClusterStatus status, ByteBuf payload) {
                group.survey().thenAccept(answers -> call.reply(withMasters(status, answers), payload));
            }
        };
    }

    private ClusterStatus withMasters(ClusterStatus status, Map<Address, Optional<ClusterStatus.Master>> answers) {
        List<ClusterStatus.Master> masters = new ArrayList<>();
        List<String> warnings = new ArrayList<>(status.warnings());
        answers.forEach((address, answer) -> {
            if (address.equals(seat.self().address())) {
                masters.add(seat.self());
            } else if (answer.isPresent()) {
                masters.add(following(answer.get()));
            } else {
                masters.add(new ClusterStatus.Master(address, false, 0, "", null));
                warnings.add("The master at " + address
                        + " is down or still joining. If it is lost, start an empty one in its place.");
            }
        });
        return new ClusterStatus(masters, status.nodes(), status.chunks(), warnings);
    }

    private Masters describe() {
        Term current = term;
        boolean serving = current != null && current.journal().isCurrent();
        return group.describe(serving ? seat.self() : following(seat.self()));
    }

    private static ClusterStatus.Master following(ClusterStatus.Master master) {
        return new ClusterStatus.Master(master.address(), false, master.pid(), master.dir(), master.web());
    }

    @Override
    public Routes routes() {
        return routes;
    }

    @Override
    public CompletableFuture<QuernException> failure() {
        return group.failure();
    }

    @Override
    public void resign() {
        thread.close();
        Term current = term;
        if (current != null) {
            end(current);
        }
        group.handOver();
    }

    @Override
    public void close() throws IOException {
        group.close();
    }
}
