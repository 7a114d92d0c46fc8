package quern.common.cluster;

import java.util.List;
import quern.common.rpc.Address;
import quern.common.rpc.Request;

/** What {@code quern status} shows. The names are those of its JSON. Warnings are for the operator to act on. */
public record ClusterStatus(List<Master> masters, List<Node> nodes, Chunks chunks, List<String> warnings) {
    public record GetStatus() implements Request<ClusterStatus> {}

    public record Master(Address address, boolean leader, long pid, String dir) {}

    public record Node(
            String id, Address address, String rack, NodeState state, String version, long pid, List<Dir> dirs) {}

    /** {@code free} is what chunks may still take, after the reserve. */
    public record Dir(String path, DirState state, long free) {}

    public record Chunks(long total, long underReplicated, long missing) {}

    public enum NodeState {
        LIVE,
        DEAD,
        DRAINING,
        DRAINED
    }

    public enum DirState {
        ONLINE,
        OFFLINE
    }
}
