package quern.master.web.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.OperatorProtocol;
import quern.common.job.JobProtocol;
import quern.common.job.RunState;

/** How the cluster stands at one scrape. Each scrape makes its own, so a node that was forgotten leaves no series. */
final class ClusterGauges {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    void addLeadership(boolean leads) {
        set("leader", "Whether this master leads.", leads ? 1 : 0);
    }

    void addStatus(ClusterStatus status) {
        ClusterStatus.Chunks chunks = status.chunks();
        set("chunks", "Chunks in the store.", chunks.total());
        set("chunks.under.replicated", "Chunks with fewer copies than they should have.", chunks.underReplicated());
        set("chunks.missing", "Chunks with no copy on a live node.", chunks.missing());
        set("warnings", "Warnings that 'quern status' shows.", status.warnings().size());
        for (ClusterStatus.NodeState state : ClusterStatus.NodeState.values()) {
            long count = status.nodes().stream()
                    .filter(node -> node.state() == state)
                    .count();
            set("nodes", "Nodes in each state.", count, "state", text(state));
        }
    }

    void addWork(JobProtocol.JobPage jobs, Map<String, JobProtocol.Slots> slots, OperatorProtocol.Repairs repairs) {
        for (RunState state : List.of(RunState.WAITING, RunState.RUNNING)) {
            long count =
                    jobs.jobs().stream().filter(job -> job.state() == state).count();
            set("active.jobs", "Jobs under way.", count, "state", text(state));
        }
        slots.forEach((node, counts) -> {
            set("slots", "Tasks that the node can run at once.", counts.total(), "node", node);
            set("slots.busy", "Attempts that the node runs.", counts.busy(), "node", node);
        });
        set("repairs.queued", "Chunks that wait for their turn to be copied.", repairs.queued());
        long copying = repairs.copying().values().stream()
                .mapToLong(OperatorProtocol.Remaining::chunks)
                .sum();
        set("repairs.running", "Chunks that nodes are copying.", copying);
    }

    void addNode(ClusterStatus.Node node, boolean answered) {
        set(
                "node.up",
                "Whether the node answered this scrape.",
                answered ? 1 : 0,
                "node",
                node.id(),
                "address",
                node.address().toString(),
                "rack",
                node.rack());
        if (node.state() == ClusterStatus.NodeState.DEAD) {
            return;
        }
        for (ClusterStatus.Dir dir : node.dirs()) {
            String[] labels = {"node", node.id(), "dir", dir.path()};
            boolean online = dir.state() == ClusterStatus.DirState.ONLINE;
            set("dir.online", "Whether the node's directory works.", online ? 1 : 0, labels);
            set("dir.free.bytes", "What chunks may still take in the directory.", dir.free(), labels);
        }
    }

    String scrape() {
        return registry.scrape();
    }

    private void set(String name, String help, long value, String... labels) {
        Gauge.builder("quern." + name, () -> value)
                .description(help)
                .tags(labels)
                .register(registry);
    }

    private static String text(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }
}
