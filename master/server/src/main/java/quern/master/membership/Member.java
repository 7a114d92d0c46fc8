package quern.master.membership;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.Dir;
import quern.common.cluster.ClusterStatus.NodeState;
import quern.common.cluster.NodeRef;

/** A node that has joined the cluster, whether or not it is running. */
public final class Member {
    public enum Presence {
        PRESENT,
        /** Silent, but perhaps only restarting. */
        AWAY,
        /** Silent for so long that its chunks are copied again. */
        GONE
    }

    public enum Duty {
        SERVING,
        DRAINING,
        DRAINED
    }

    NodeRef ref;
    Duty duty;
    List<String> paths;

    /** Where the file system of each of its directories was last seen mounted. */
    Map<String, String> mounts = Map.of();

    Presence presence = Presence.AWAY;
    String version = "";
    long pid;
    List<Dir> dirs = List.of();
    long freeBytes;
    boolean hasRoom;
    boolean hasReported;
    long heardAt;
    long slowUntil;
    long connection;

    /** Why others cannot reach it, if it has found that they cannot. */
    @Nullable
    String reachWarning;

    /** Chunks sent its way of late; the count fades with time. */
    double recentChunks;

    Member(NodeRef ref, Duty duty, List<String> paths) {
        this.ref = ref;
        this.duty = duty;
        this.paths = paths;
    }

    /** Its directories, as {@code HOST:PATH}. */
    List<String> places() {
        return paths.stream().map(path -> ref.address().host() + ":" + path).toList();
    }

    public String id() {
        return ref.id();
    }

    public NodeRef ref() {
        return ref;
    }

    public String rack() {
        return ref.rack();
    }

    public Duty duty() {
        return duty;
    }

    public Presence presence() {
        return presence;
    }

    public long freeBytes() {
        return freeBytes;
    }

    /** Whether a disk of its can take a whole chunk. */
    public boolean hasRoom() {
        return hasRoom;
    }

    public boolean isPresent() {
        return presence == Presence.PRESENT;
    }

    public boolean isServing() {
        return duty == Duty.SERVING;
    }

    /** Whether this run of the master has been told all that it holds. */
    public boolean hasReported() {
        return hasReported;
    }

    public boolean takesChunks() {
        return isPresent() && isServing() && hasReported && hasRoom;
    }

    public ClusterStatus.Node status() {
        boolean live = isPresent() && hasReported;
        NodeState state = switch (duty) {
            case SERVING -> live ? NodeState.LIVE : NodeState.DEAD;
            case DRAINING -> live ? NodeState.DRAINING : NodeState.DEAD;
            case DRAINED -> NodeState.DRAINED;
        };
        return new ClusterStatus.Node(id(), ref.address(), rack(), state, version, pid, dirs);
    }
}
