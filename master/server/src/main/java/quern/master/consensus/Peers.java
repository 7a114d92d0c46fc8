package quern.master.consensus;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.Masters;
import quern.common.cluster.Masters.GetMasters;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.master.consensus.GroupProtocol.GetStanding;
import quern.master.consensus.GroupProtocol.JoinGroup;
import quern.master.consensus.GroupProtocol.Standing;

/** Questions to the other masters. */
final class Peers {
    private static final int QUESTION_LANE = 2;
    private static final int JOIN_LANE = 3;
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final long SHORT_WAIT_MILLIS = 200;

    /** The answer waits for a snapshot's transfer, which goes on if the newcomer has to ask again. */
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(15);

    private final Network network;

    Peers(Network network) {
        this.network = network;
    }

    /** The answer, or nothing from a master that is down. */
    private <R> CompletableFuture<Optional<R>> ask(Address master, Request<R> request) {
        return network.connection(master, QUESTION_LANE)
                .call(request, TIMEOUT)
                .handle((answer, _) -> Optional.ofNullable(answer));
    }

    /** Waits for the answers of those that are up. */
    Map<Address, Standing> standings(List<Address> masters) {
        Map<Address, CompletableFuture<Optional<Standing>>> asked = new HashMap<>();
        masters.forEach(master -> asked.put(master, ask(master, new GetStanding())));
        Map<Address, Standing> answers = new HashMap<>();
        asked.forEach((master, answer) -> Futures.await(answer).ifPresent(standing -> answers.put(master, standing)));
        return answers;
    }

    /** What those that follow the leader say of themselves, in order. Those that are likely down are hardly waited for. */
    CompletableFuture<Map<Address, Optional<ClusterStatus.Master>>> survey(
            List<Address> masters, Address leader, Predicate<Address> likelyUp) {
        Map<Address, CompletableFuture<Optional<Masters>>> asked = new LinkedHashMap<>();
        for (Address master : masters) {
            CompletableFuture<Optional<Masters>> answer = ask(master, new GetMasters());
            if (!likelyUp.test(master)) {
                answer.completeOnTimeout(Optional.empty(), SHORT_WAIT_MILLIS, TimeUnit.MILLISECONDS);
            }
            asked.put(master, answer);
        }
        return CompletableFuture.allOf(asked.values().toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> {
                    Map<Address, Optional<ClusterStatus.Master>> answers = new LinkedHashMap<>();
                    asked.forEach((master, answer) -> answers.put(
                            master,
                            answer.join()
                                    .filter(said -> said.voting() && leader.equals(said.leader()))
                                    .map(Masters::self)));
                    return answers;
                });
    }

    void join(Address leader, JoinGroup newcomer) {
        Futures.await(network.connection(leader, JOIN_LANE).call(newcomer, JOIN_TIMEOUT));
    }
}
