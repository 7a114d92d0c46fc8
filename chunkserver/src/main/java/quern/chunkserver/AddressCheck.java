package quern.chunkserver;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.NodeState;
import quern.common.cluster.MasterClient;
import quern.common.cluster.Masters;
import quern.common.cluster.NodeRef;
import quern.common.cluster.Reachability;
import quern.common.cluster.Reachability.Finding;
import quern.common.cluster.Reachability.Probe;
import quern.common.cluster.Reachability.ReportReach;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Lanes;

/**
 * Has the master and a few nodes try the address of a node that has just joined. Until they all get through, the node's
 * log and the cluster's status say so: such a node looks healthy otherwise, since it makes its own calls.
 */
public final class AddressCheck implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(AddressCheck.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(5);
    private static final int WITNESSES = 2;

    private final MasterClient master;
    private final NodeRef node;
    private final Address listening;
    private boolean warned;

    public AddressCheck(MasterClient master, NodeRef node, Address listening) {
        this.master = master;
        this.node = node;
        this.listening = listening;
    }

    public void start() {
        Thread.ofPlatform().name("address-check").daemon().start(this);
    }

    @Override
    public void run() {
        while (true) {
            try {
                if (passes()) {
                    return;
                }
            } catch (QuernException e) {
                if (e.code() == ErrorCode.CANCELLED) {
                    return;
                }
                LOG.debug("Cannot check this node's address yet", e);
            }
            Futures.backOff(RETRY_PAUSE);
        }
    }

    private boolean passes() {
        Optional<String> warning = findProblem()
                .map(problem -> "Node " + node.id() + " advertises " + node.address() + ", " + problem
                        + " Correct its --listen or --advertise, or open the port.");
        if (warning.isPresent() && !warned) {
            LOG.warn("{}", warning.get());
            warned = true;
        }
        if (warned) {
            master.call(new ReportReach(node.id(), warning.orElse(null)));
            if (warning.isEmpty()) {
                LOG.info("Others reach {} now.", node.address());
            }
        }
        return warning.isEmpty();
    }

    private Optional<String> findProblem() {
        if (node.address().isLoopback()) {
            if (!master.call(new Masters.GetMasters()).self().address().isLoopback()) {
                return Optional.of("which no other machine can reach.");
            }
            if (node.address().equals(listening)) {
                return Optional.empty();
            }
        }
        return describe("the master", master.call(new Probe(node)))
                .or(() -> witnesses().stream()
                        .flatMap(witness -> ask(witness).stream())
                        .findFirst());
    }

    private List<ClusterStatus.Node> witnesses() {
        List<ClusterStatus.Node> others =
                new ArrayList<>(master.call(new ClusterStatus.GetStatus()).nodes());
        others.removeIf(other -> other.state() != NodeState.LIVE || other.id().equals(node.id()));
        Collections.shuffle(others);
        return others.subList(0, Math.min(WITNESSES, others.size()));
    }

    /** A witness that cannot be asked says nothing about this node's address. */
    private Optional<String> ask(ClusterStatus.Node witness) {
        return Futures.await(master.network()
                .connection(witness.address(), Lanes.PROBE)
                .call(new Probe(node), Reachability.PROBE_TIMEOUT.multipliedBy(2))
                .thenApply(finding -> describe("node " + witness.id(), finding))
                .exceptionally(_ -> Optional.empty()));
    }

    private static Optional<String> describe(String witness, Finding finding) {
        return Optional.ofNullable(finding.problem())
                .map(problem -> "where " + witness + " cannot find it. " + problem);
    }
}
