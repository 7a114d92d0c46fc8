package quern.common.rpc;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Where a process listens. */
public record Address(String host, int port) {
    /** Port 0 lets the system choose. */
    public static Address loopback(int port) {
        return new Address("127.0.0.1", port);
    }

    @JsonCreator
    public static Address parse(String text) {
        int colon = text.lastIndexOf(':');
        try {
            int port = Integer.parseInt(text, colon + 1, text.length(), 10);
            if (colon > 0 && port >= 0 && port <= 65_535) {
                return new Address(text.substring(0, colon), port);
            }
        } catch (NumberFormatException e) {
            throw notAnAddress(text);
        }
        throw notAnAddress(text);
    }

    /** Reads a list with commas between its addresses. */
    public static List<Address> parseAll(String text) {
        return Stream.of(text.split(",", -1))
                .map(String::strip)
                .map(Address::parse)
                .toList();
    }

    public static String join(List<Address> addresses) {
        return addresses.stream().map(Address::toString).collect(Collectors.joining(","));
    }

    public static Address of(InetAddress host, int port) {
        String literal = host.getHostAddress().replaceFirst("%.*", ""); // An interface's name means nothing elsewhere.
        return new Address(host instanceof Inet6Address ? "[" + literal + "]" : literal, port);
    }

    /** The host, if it is written as a number. Asks no name server. */
    public Optional<InetAddress> literal() {
        try {
            return Optional.of(InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException name) {
            return Optional.empty();
        }
    }

    /** Whether this plainly means the machine of whoever uses it. Asks no name server. */
    public boolean isLoopback() {
        return literal().map(InetAddress::isLoopbackAddress).orElse(host.equalsIgnoreCase("localhost"));
    }

    /** Whether this stands for every interface, and so is of use only to listen on. */
    public boolean isWildcard() {
        return literal().filter(InetAddress::isAnyLocalAddress).isPresent();
    }

    /**
     * Where to connect. Never blocks: a name is looked up on a thread of its own, and a wildcard means loopback, where
     * the JDK would look up this machine's name.
     */
    public CompletableFuture<InetSocketAddress> resolve() {
        return literal()
                .map(ip -> ip.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : ip)
                .map(ip -> CompletableFuture.completedFuture(new InetSocketAddress(ip, port)))
                .orElseGet(() -> CompletableFuture.supplyAsync(
                        this::lookUp, Thread.ofPlatform().name("lookup").daemon()::start));
    }

    private InetSocketAddress lookUp() {
        try {
            return new InetSocketAddress(InetAddress.getByName(host), port);
        } catch (UnknownHostException e) {
            throw new QuernException(ErrorCode.UNAVAILABLE, "The host " + host + " is unknown.", e);
        }
    }

    private static QuernException notAnAddress(String text) {
        return new QuernException(ErrorCode.USAGE, "'" + text + "' is not an address of the form HOST:PORT.");
    }

    @JsonValue
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
