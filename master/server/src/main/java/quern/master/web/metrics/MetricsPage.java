package quern.master.web.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.OperatorProtocol;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobProtocol;
import quern.common.metrics.Metering.GetMetrics;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.master.web.http.Exchange;
import quern.master.web.http.Router;

/** Serves a master's own metrics. The leader adds the cluster's and every node's, so that each series has one source. */
public final class MetricsPage implements Router.Handler {
    private static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    /** Well within the 10 s that Prometheus waits by default, so that a frozen node costs only its own metrics. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Network network;
    private final Address self;

    public MetricsPage(Network network, Address self) {
        this.network = network;
        this.self = self;
    }

    @Override
    public void handle(Exchange exchange) throws IOException {
        Exposition page = new Exposition();
        ClusterGauges gauges = new ClusterGauges();
        page.add(ask(new GetMetrics()));
        try {
            ClusterStatus status = ask(new ClusterStatus.GetStatus());
            gauges.addWork(
                    ask(new JobProtocol.PageJobs(0, JobProtocol.PageJobs.MAX_COUNT)),
                    ask(new JobProtocol.CountSlots()),
                    ask(new OperatorProtocol.ListRepairs()));
            gauges.addStatus(status);
            addNodes(status, page, gauges);
            gauges.addLeadership(true);
        } catch (QuernException e) {
            if (e.code() != ErrorCode.NOT_LEADER) {
                throw e;
            }
            gauges.addLeadership(false);
        }
        page.add(gauges.scrape());
        exchange.send(CONTENT_TYPE, page.text().getBytes(UTF_8));
    }

    private void addNodes(ClusterStatus status, Exposition page, ClusterGauges gauges) {
        Map<ClusterStatus.Node, CompletableFuture<String>> answers = new LinkedHashMap<>();
        for (ClusterStatus.Node node : status.nodes()) {
            answers.put(
                    node,
                    node.state() == ClusterStatus.NodeState.DEAD
                            ? CompletableFuture.completedFuture("")
                            : network.connection(node.address())
                                    .call(new GetMetrics(), PATIENCE)
                                    .exceptionally(_ -> ""));
        }
        answers.forEach((node, answer) -> {
            String metrics = Futures.await(answer);
            // A node that was set up afresh may have taken over the address.
            boolean answered = metrics.contains("node=\"" + node.id() + "\"");
            gauges.addNode(node, answered);
            if (answered) {
                page.add(metrics);
            }
        });
    }

    private <R> R ask(Request<R> request) {
        return Futures.await(network.connection(self).call(request, PATIENCE));
    }
}
