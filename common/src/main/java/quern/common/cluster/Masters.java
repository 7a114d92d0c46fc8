package quern.common.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.rpc.Address;
import quern.common.rpc.Request;

/**
 * What one master knows of them all.
 *
 * @param self the master that answered, which is marked as leader while it serves
 * @param leader the master that it follows, or itself; a leader may still be loading the metadata
 * @param term grows with each election, so of two answers the one with the higher term is the newer
 * @param members the masters that vote, or until this one is among them, the ones that it was started with
 * @param voting whether this master has joined and caught up
 */
public record Masters(
        ClusterStatus.Master self, @Nullable Address leader, long term, List<Address> members, boolean voting) {
    /** Every master answers this at once, whether or not it leads. */
    public record GetMasters() implements Request<Masters> {}
}
