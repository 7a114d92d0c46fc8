package quern.bench.scale;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.ClusterStatus.Dir;
import quern.common.cluster.ClusterStatus.DirState;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Address;
import quern.common.store.Chunk;
import quern.common.store.NodeProtocol.Heartbeat;
import quern.common.store.NodeProtocol.Join;
import quern.common.store.NodeProtocol.Joined;
import quern.common.store.NodeProtocol.ReportReplicas;

/** A node that only tells the master what it holds. It has no disk, and nobody connects to it. */
final class ListedNode {
    private static final List<Dir> DIRS = List.of(new Dir("/none", DirState.ONLINE, 1L << 40));

    private final MasterClient master;
    private final NodeRef ref;
    private @Nullable Joined joined;
    private long sequence;

    ListedNode(MasterClient master, int number) {
        this.master = master;
        ref = new NodeRef("listed-" + number, Address.loopback(number + 1), "default");
    }

    String id() {
        return ref.id();
    }

    void join(List<Chunk> replicas) {
        joined = master.call(new Join(ref, joined == null ? null : joined.mark(), "bench", 0, DIRS, Map.of()));
        for (int start = 0; start <= replicas.size(); start += ReportReplicas.PAGE_SIZE) {
            int end = start + ReportReplicas.PAGE_SIZE;
            master.call(new ReportReplicas(
                    joined.session(), replicas.subList(start, Math.min(end, replicas.size())), end > replicas.size()));
        }
    }

    void heartbeat(List<Chunk> added) {
        master.call(new Heartbeat(
                requireNonNull(joined).session(), ++sequence, DIRS, added, List.of(), List.of(), List.of()));
    }
}
