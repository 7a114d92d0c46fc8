package quern.engine.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import quern.common.job.StageSpec;

/** Decompresses a file by its name's ending, reading every concatenated member. */
final class Compression {
    private static final int BUFFER_BYTES = 64 << 10;

    private Compression() {}

    static Optional<String> suffixOf(String path) {
        return StageSpec.UNSPLITTABLE_SUFFIXES.stream()
                .filter(path.toLowerCase(Locale.ROOT)::endsWith)
                .findFirst();
    }

    static InputStream decompress(String suffix, InputStream stored) throws IOException {
        InputStream in = new BufferedInputStream(stored, BUFFER_BYTES);
        return switch (suffix) {
            case ".gz" -> new GzipCompressorInputStream(in, true);
            case ".bz2" -> new BZip2CompressorInputStream(in, true);
            case ".zst" -> new ZstdInputStreamNoFinalizer(in);
            case ".deflate" -> new InflaterInputStream(in);
            default -> throw new IllegalArgumentException("No decompressor for " + suffix);
        };
    }
}
