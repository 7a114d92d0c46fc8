package quern.master.sim;

import java.util.List;
import quern.common.store.Chunk;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.common.store.WriteProtocol.WrittenChunk;
import quern.common.store.WriteProtocol.WrittenFile;

/** What a file should be. */
record ModelFile(int replicas, List<Chunk> chunks) {
    static ModelFile of(WrittenFile file) {
        return new ModelFile(
                file.replicas(), file.chunks().stream().map(WrittenChunk::chunk).toList());
    }

    static ModelFile of(LocatedFile file) {
        return new ModelFile(
                file.replicas(), file.chunks().stream().map(LocatedChunk::chunk).toList());
    }
}
