package quern.master.web.console;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.store.Chunk;
import quern.common.store.FileProtocol;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.common.store.client.StoreClient;
import quern.common.web.Scope;
import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;
import quern.master.web.http.Router;

/** Browsing the store. A path comes as a parameter, where any name can be written. */
record FilesApi(MasterClient master, StoreClient store) {
    record ChunkPage(List<PlacedChunk> chunks, int total) {}

    record PlacedChunk(String id, long offset, int size, List<NodeRef> nodes) {
        static PlacedChunk of(LocatedChunk located) {
            Chunk chunk = located.chunk();
            return new PlacedChunk(Chunk.name(chunk.id()), located.offset(), chunk.length(), located.nodes());
        }
    }

    void route(Router router) {
        router.get("/api/files/status", Scope.READ, this::status)
                .get("/api/files/list", Scope.READ, this::list)
                .get("/api/files/chunks", Scope.READ, this::chunks)
                .get("/api/files/preview", Scope.READ, this::preview)
                .get("/api/files/download", Scope.READ, this::download);
    }

    private void status(Exchange exchange) throws IOException {
        exchange.json(master.call(new FileProtocol.Stat(pathOf(exchange))));
    }

    private void list(Exchange exchange) throws IOException {
        String after = exchange.query("after").orElse("");
        int count = Paging.of(exchange).count();
        exchange.json(master.call(new FileProtocol.ListDirectory(pathOf(exchange), after, count)));
    }

    private void chunks(Exchange exchange) throws IOException {
        Paging paging = Paging.of(exchange);
        List<LocatedChunk> all = locate(pathOf(exchange)).chunks();
        List<PlacedChunk> page = all.stream()
                .skip(paging.from())
                .limit(paging.count())
                .map(PlacedChunk::of)
                .toList();
        exchange.json(new ChunkPage(page, all.size()));
    }

    private void preview(Exchange exchange) throws IOException {
        LocatedFile file = locate(pathOf(exchange));
        try (SeekableByteChannel source = store.open(file, 0, Preview.MAX_BYTES, () -> file)) {
            byte[] start = Channels.newInputStream(source).readNBytes(Preview.MAX_BYTES);
            exchange.json(Preview.of(start, start.length == file.size()));
        }
    }

    private void download(Exchange exchange) throws IOException {
        LocatedFile file = locate(pathOf(exchange));
        try (SeekableByteChannel source = store.open(file)) {
            exchange.download(file.path().substring(file.path().lastIndexOf('/') + 1), source, file.size());
        }
    }

    private LocatedFile locate(String path) {
        return master.call(new FileProtocol.Open(path));
    }

    private static String pathOf(Exchange exchange) {
        return exchange.query("path").orElseThrow(() -> new HttpError(400, "The parameter 'path' is missing."));
    }
}
