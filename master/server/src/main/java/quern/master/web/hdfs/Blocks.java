package quern.master.web.hdfs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.FileProtocol.Open;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.master.namespace.StorePath;
import quern.master.web.http.Exchange;

/** The operations that show a file's chunks, as HDFS's blocks. */
final class Blocks {
    private record Location(
            long offset,
            long length,
            List<String> hosts,
            List<String> names,
            List<String> topologyPaths,
            List<String> cachedHosts,
            List<String> storageTypes,
            boolean corrupt) {}

    private record LocatedBlocks(
            long fileLength,
            boolean isUnderConstruction,
            boolean isLastBlockComplete,
            List<LocatedBlock> locatedBlocks) {}

    private record LocatedBlock(Block block, long startOffset, boolean isCorrupt, List<Datanode> locations) {}

    private record Block(String blockPoolId, long blockId, long numBytes, long generationStamp) {}

    private record Datanode(
            String ipAddr, String hostName, String networkLocation, int xferPort, int infoPort, int ipcPort) {}

    private record Checksum(String algorithm, String bytes, int length) {}

    private final MasterClient master;

    Blocks(MasterClient master) {
        this.master = master;
    }

    LocatedFile locate(StorePath path) {
        try {
            return master.call(new Open(path.toString()));
        } catch (QuernException e) {
            if (e.code() == ErrorCode.INVALID
                    && master.call(new Stat(path.toString())).directory()) {
                throw HadoopError.notAFile(path.toString());
            }
            throw e;
        }
    }

    void locations(Exchange exchange, StorePath path) throws IOException {
        List<Location> locations =
                inRange(exchange, locate(path)).map(Blocks::location).toList();
        exchange.json(Map.of("BlockLocations", Map.of("BlockLocation", locations)));
    }

    private static Location location(LocatedChunk located) {
        return new Location(
                located.offset(),
                located.chunk().length(),
                eachNode(located, node -> node.address().host()),
                eachNode(located, node -> node.address().toString()),
                eachNode(located, node -> "/" + node.rack() + "/" + node.address()),
                List.of(),
                eachNode(located, _ -> "DISK"),
                false);
    }

    /** The same, for Hadoop clients before 3.4. */
    void locatedBlocks(Exchange exchange, StorePath path) throws IOException {
        LocatedFile file = locate(path);
        List<LocatedBlock> blocks =
                inRange(exchange, file).map(Blocks::locatedBlock).toList();
        exchange.json(Map.of("LocatedBlocks", new LocatedBlocks(file.size(), false, true, blocks)));
    }

    private static LocatedBlock locatedBlock(LocatedChunk located) {
        Block block = new Block("quern", located.chunk().id(), located.chunk().length(), 0);
        return new LocatedBlock(block, located.offset(), false, eachNode(located, Blocks::datanode));
    }

    private static Datanode datanode(NodeRef node) {
        String host = node.address().host();
        int port = node.address().port();
        return new Datanode(host, host, "/" + node.rack(), port, port, port);
    }

    private static <T> List<T> eachNode(LocatedChunk located, Function<NodeRef, T> property) {
        return located.nodes().stream().map(property).toList();
    }

    private static Stream<LocatedChunk> inRange(Exchange exchange, LocatedFile file) {
        long offset = exchange.number("offset", 0);
        long length = exchange.number("length", file.size());
        return file.chunks().stream()
                .filter(located ->
                        located.offset() + located.chunk().length() > offset && located.offset() - offset < length);
    }

    /** Made from the chunks' digests, so nothing is read. It changes with the content, but is not HDFS's checksum. */
    void checksum(Exchange exchange, StorePath path) throws IOException {
        CRC32C checksum = new CRC32C();
        for (LocatedChunk located : locate(path).chunks()) {
            checksum.update(ByteBuffer.allocate(Long.BYTES)
                    .putInt(located.chunk().length())
                    .putInt(located.chunk().digest())
                    .flip());
        }
        String bytes = HexFormat.of().toHexDigits((int) checksum.getValue());
        exchange.json(Map.of("FileChecksum", new Checksum("CRC32C-OF-CHUNK-DIGESTS", bytes, Integer.BYTES)));
    }
}
