package quern.common.cluster;

import java.util.Map;
import quern.common.rpc.Done;
import quern.common.rpc.Request;

/** What an operator asks of the master. A node is named by its id, a unique prefix of it, or its address. */
public final class OperatorProtocol {
    private OperatorProtocol() {}

    /** Starts to retire a node, or asks how far that is. With nothing remaining, the node can be switched off. */
    public record Drain(String node) implements Request<Remaining> {}

    public record Undrain(String node) implements Request.Once<Done> {}

    /** Strikes a node that is not running off the cluster's members. */
    public record Forget(String node) implements Request.Once<Done> {}

    /** Starts to even out the disks, or asks how far that is. With nothing remaining, they are even. */
    public record Rebalance() implements Request<Remaining> {}

    public record ListRepairs() implements Request<Repairs> {}

    /** How many chunks wait for their turn to be copied, and what is on its way to each node that is copying. */
    public record Repairs(long queued, Map<String, Remaining> copying) {}

    /** The chunks that are still to be copied. Ask again until there are none. */
    public record Remaining(long chunks, long bytes) {}

    /**
     * Agrees that this master's metadata is the truth, though the nodes may have seen newer, so that it deletes chunks
     * again. The reply says whether deletions were on hold.
     */
    public record AcceptMetadata() implements Request.Once<Boolean> {}

    /** Makes a backup on the master, for {@link Backups#download}. */
    public record TakeBackup() implements Request<Backup> {}

    /** Names sort by age. */
    public record Backup(String name, long size) {}

    /** The payload of the reply is the backup's next bytes. */
    public record ReadBackup(String name, long offset) implements Request<Done> {}

    /** From the master to a node, which answers after {@link Backups#keep}. */
    public record KeepBackup(Backup backup) implements Request<Done> {}
}
