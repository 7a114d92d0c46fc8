package quern.shell.deploy;

import java.util.List;
import quern.common.rpc.Address;

/**
 * A master or a node, as the cluster file wants it.
 *
 * @param host the name that ssh is given
 * @param address where the other hosts reach it
 * @param options its rack and settings, as arguments of its command
 */
record Service(Role role, String host, Address address, List<String> directories, List<String> options) {
    @Override
    public String toString() {
        return "the " + role + " on " + host;
    }
}
