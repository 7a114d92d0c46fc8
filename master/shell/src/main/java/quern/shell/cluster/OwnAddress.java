package quern.shell.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import quern.common.rpc.Address;

/** Chooses what a process that listens on every interface tells others. It never looks up a name for an address. */
final class OwnAddress {
    private OwnAddress() {}

    /** Its own entry among the masters, or else the address from which it reaches them, or else its first. */
    static Address choose(int port, List<Address> masters) {
        for (Address master : masters) {
            if (master.port() == port && isHere(master)) {
                return master;
            }
        }
        InetAddress host = masters.stream()
                .flatMap(master -> sourceFor(master).stream())
                .filter(OwnAddress::servesOthers)
                .findFirst()
                .or(OwnAddress::first)
                .orElse(InetAddress.getLoopbackAddress());
        return Address.of(host, port);
    }

    private static boolean isHere(Address address) {
        try {
            return NetworkInterface.getByInetAddress(InetAddress.getByName(address.host())) != null;
        } catch (IOException unknown) {
            return false;
        }
    }

    /** Connecting a datagram socket sends nothing. It only has the kernel choose a route. */
    private static Optional<InetAddress> sourceFor(Address peer) {
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.connect(InetAddress.getByName(peer.host()), peer.port());
            return Optional.of(socket.getLocalAddress());
        } catch (IOException | UncheckedIOException noRoute) {
            return Optional.empty();
        }
    }

    /** The kernel numbers a machine's own interfaces before the bridges of its containers. IPv4 comes first. */
    private static Optional<InetAddress> first() {
        try {
            return NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .filter(OwnAddress::isUp)
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(OwnAddress::servesOthers)
                    .min(Comparator.comparing(address -> !(address instanceof Inet4Address)));
        } catch (SocketException noInterfaces) {
            return Optional.empty();
        }
    }

    private static boolean isUp(NetworkInterface candidate) {
        try {
            return candidate.isUp();
        } catch (SocketException gone) {
            return false;
        }
    }

    private static boolean servesOthers(InetAddress address) {
        return !address.isLoopbackAddress() && !address.isLinkLocalAddress() && !address.isAnyLocalAddress();
    }
}
