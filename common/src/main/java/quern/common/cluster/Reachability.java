package quern.common.cluster;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Lanes;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;

/** How a node finds out whether others can reach the address that it advertises. */
public final class Reachability {
    public static final Duration PROBE_TIMEOUT = Duration.ofSeconds(20);

    private Reachability() {}

    /** Asks a master or a node to try this node's address. */
    public record Probe(NodeRef node) implements Request<Finding> {}

    /** Without a problem, that very node answered. */
    public record Finding(@Nullable String problem) {}

    /** The reply is the id of the node that was reached. */
    public record WhoIsThere() implements Request<String> {}

    /** Has the master warn of a node until it joins again, or reports no warning. */
    public record ReportReach(String node, @Nullable String warning) implements Request<Done> {}

    public static void serveProbes(Routes routes, Network network) {
        routes.on(Probe.class, (probe, call) -> {
            NodeRef node = probe.node();
            network.connection(node.address(), Lanes.PROBE)
                    .call(new WhoIsThere(), PROBE_TIMEOUT)
                    .thenApply(found -> {
                        if (!found.equals(node.id())) {
                            throw new QuernException(ErrorCode.REFUSED, node.address() + " leads to " + found + ".");
                        }
                        return new Finding(null);
                    })
                    .exceptionally(
                            failure -> new Finding(QuernException.from(failure).getMessage()))
                    .thenAccept(call::reply);
        });
    }
}
