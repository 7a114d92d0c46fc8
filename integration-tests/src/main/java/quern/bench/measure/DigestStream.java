package quern.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import quern.api.Bytes;
import quern.api.BytesBuilder;

/** Makes a {@link Digest} of what is written to it, in constant memory. */
final class DigestStream extends OutputStream {
    /** Order is judged on this much of each line. */
    private static final int COMPARED_BYTES = 4096;

    // Two polynomials give each line 64 bits, at the speed of memory.
    private final CRC32 high = new CRC32();
    private final CRC32C low = new CRC32C();
    private final Bytes block = Bytes.movable(UTF_8);
    private BytesBuilder line = new BytesBuilder();
    private BytesBuilder previous = new BytesBuilder();
    private long lines;
    private long bytes;
    private long hash;
    private boolean ascending = true;

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] array, int offset, int length) {
        bytes += length;
        block.moveTo(array, offset, length);
        int start = 0;
        for (int end = block.indexOf('\n'); end >= 0; end = block.indexOf('\n', start)) {
            extendLine(array, offset + start, end - start);
            endLine();
            start = end + 1;
        }
        extendLine(array, offset + start, length - start);
    }

    private void extendLine(byte[] array, int offset, int length) {
        high.update(array, offset, length);
        low.update(array, offset, length);
        line.append(array, offset, Math.min(length, COMPARED_BYTES - line.length()));
    }

    private void endLine() {
        // Checksums are linear, so unmixed ones could cancel each other's changes in the sum.
        long mixed = (high.getValue() << 32 | low.getValue()) * 0x9E3779B97F4A7C15L;
        hash += mixed ^ (mixed >>> 29);
        lines++;
        high.reset();
        low.reset();
        ascending &= previous.view().compareTo(line.view()) <= 0;
        BytesBuilder spare = previous;
        previous = line;
        line = spare.clear();
    }

    Digest finish() {
        if (line.length() > 0) {
            endLine();
        }
        return new Digest(lines, bytes, hash, ascending);
    }
}
