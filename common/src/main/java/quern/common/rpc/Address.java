package quern.common.rpc;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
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

    private static QuernException notAnAddress(String text) {
        return new QuernException(ErrorCode.USAGE, "'" + text + "' is not an address of the form HOST:PORT.");
    }

    @JsonValue
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
