package quern.bench.workload;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Some virtual machines drop idle pages within seconds, so inputs are read just before they are needed. */
final class PageCache {
    private PageCache() {}

    static void fill(List<Path> files) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
        for (Path file : files) {
            try (FileChannel channel = FileChannel.open(file)) {
                while (channel.read(buffer) >= 0) {
                    buffer.clear();
                }
            } catch (NoSuchFileException notAReplicaAfterAll) {
                // A store also makes temporary files while it loads.
            }
        }
    }
}
