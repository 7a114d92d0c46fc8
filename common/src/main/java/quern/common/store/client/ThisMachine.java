package quern.common.store.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import quern.common.cluster.NodeRef;

/** Tells which nodes run on the same machine as this process. */
final class ThisMachine {
    private final Map<String, Boolean> hosts = new ConcurrentHashMap<>();

    boolean runs(NodeRef node) {
        return hosts.computeIfAbsent(node.address().host(), ThisMachine::hasAddress);
    }

    private static boolean hasAddress(String host) {
        try {
            InetAddress address = InetAddress.getByName(host);
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (IOException unknown) {
            return false;
        }
    }
}
