package quern.chunkserver.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.json.Json;
import quern.common.store.Checksums;
import quern.common.store.NodeProtocol.HistoryMark;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Whose a directory is. Each of a node's directories holds a copy, as JSON. Its version covers the whole layout.
 *
 * @param mark the latest point of the master's history that the node has seen, which also names the cluster
 * @param directories all that the node has filled, so that one which turns up empty is not taken for a new one
 */
record Identity(
        String format, int version, String node, @Nullable HistoryMark mark, List<String> directories) {
    static final String FILE = "node.json";

    private static final String FORMAT = "quern-node";
    private static final int VERSION = 2;

    /** Version 1 has none. */
    private static final String CHECKSUM = "checksum";

    static Identity ofNewNode() {
        byte[] random = new byte[5];
        new SecureRandom().nextBytes(random);
        return new Identity(FORMAT, VERSION, HexFormat.of().formatHex(random), null, List.of());
    }

    /** Null if the directory has none that can be read. */
    static @Nullable Identity read(Path directory) {
        Path file = directory.resolve(FILE);
        try {
            JsonNode json = Json.MAPPER.readTree(Files.readAllBytes(file));
            if (!json.path("format").asString().equals(FORMAT)) {
                return null;
            }
            int version = json.path("version").asInt();
            if (version > VERSION) {
                throw new QuernException(
                        ErrorCode.REFUSED,
                        directory + " was written by a newer Quern: its format is version " + version
                                + ", and this one reads up to " + VERSION + ". Upgrade this node.");
            }
            JsonNode checksum = json.asObject().remove(CHECKSUM);
            Identity identity = Json.MAPPER.treeToValue(json, Identity.class);
            boolean intact =
                    checksum == null ? version == 1 : checksum.asString().equals(identity.checksum());
            return intact && json.has("node") && json.has("directories") ? identity : null;
        } catch (IOException | JacksonException unreadable) {
            return null;
        }
    }

    void write(Path directory) throws IOException {
        ObjectNode json = Json.MAPPER.valueToTree(this);
        DurableFiles.replace(directory.resolve(FILE), Json.MAPPER.writeValueAsBytes(json.put(CHECKSUM, checksum())));
    }

    private String checksum() {
        return HexFormat.of().toHexDigits(Checksums.crc(ByteBuffer.wrap(Json.MAPPER.writeValueAsBytes(this))));
    }

    /** Positions grow along one history. */
    long position() {
        return mark == null ? -1 : mark.position();
    }

    Identity with(HistoryMark latest) {
        return new Identity(FORMAT, VERSION, node, latest, directories);
    }

    boolean hasFilled(Path directory) {
        return directories.contains(directory.toString());
    }

    Identity including(Stream<String> more) {
        return new Identity(
                FORMAT,
                VERSION,
                node,
                mark,
                Stream.concat(directories.stream(), more).distinct().toList());
    }
}
