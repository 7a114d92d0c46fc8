package quern.engine.text;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import quern.api.Output.Compression;

/** The library behind each kind of compressed file. */
public final class Compressors {
    private static final int BUFFER_BYTES = 64 << 10;

    private Compressors() {}

    /** What a file's name says of it. */
    public static Compression of(String path) {
        String name = path.toLowerCase(Locale.ROOT);
        for (Compression method : Compression.values()) {
            if (method != Compression.NONE && name.endsWith(method.suffix())) {
                return method;
            }
        }
        return Compression.NONE;
    }

    /** Reads every concatenated member. */
    public static InputStream decompress(Compression method, InputStream stored) throws IOException {
        InputStream in = new BufferedInputStream(stored, BUFFER_BYTES);
        return switch (method) {
            case NONE -> in;
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get();
            case ZSTD -> new ZstdInputStreamNoFinalizer(in);
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
            case DEFLATE -> new ZlibStreams(in);
        };
    }

    /** Closing the stream ends the compressed data. */
    public static OutputStream compress(Compression method, OutputStream stored) throws IOException {
        return switch (method) {
            case NONE -> stored;
            case GZIP -> new GZIPOutputStream(stored, BUFFER_BYTES);
            case ZSTD -> new ZstdOutputStreamNoFinalizer(stored).setChecksum(true);
            case BZIP2 -> new BZip2CompressorOutputStream(stored);
            case DEFLATE -> new DeflaterOutputStream(stored);
        };
    }

    /** The JDK stops at the end of the first zlib stream. */
    private static final class ZlibStreams extends InflaterInputStream {
        ZlibStreams(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count;
            do {
                count = super.read(target, offset, length);
            } while (count < 0 && startNext());
            return count;
        }

        private boolean startNext() throws IOException {
            if (inf.needsDictionary()) {
                throw new IOException("it needs a preset dictionary");
            }
            int left = inf.getRemaining();
            if (left == 0) {
                left = len = Math.max(0, in.read(buf));
            }
            if (left > 0) {
                inf.reset();
                inf.setInput(buf, len - left, left);
            }
            return left > 0;
        }
    }
}
