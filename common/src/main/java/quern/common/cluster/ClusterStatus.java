package quern.common.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.rpc.Address;
import quern.common.rpc.Request;

/** What {@code quern status} shows. The names are those of its JSON. Warnings are for the operator to act on. */
public record ClusterStatus(List<Master> masters, List<Node> nodes, Chunks chunks, List<String> warnings) {
    /** The URL of the leader's HTTP server. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public @Nullable String web() {
        return masters.stream()
                .filter(Master::leader)
                .findFirst()
                .map(Master::web)
                .orElse(null);
    }

    public record GetStatus() implements Request<ClusterStatus> {}

    public record Master(
            Address address,
            boolean leader,
            long pid,
            String dir,
            @Nullable String web) {}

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
