package quern.common.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** The CRC32C of each block of some bytes. Every block but the last is {@link #BLOCK_BYTES} long. */
public final class Checksums {
    public static final int BLOCK_BYTES = 64 << 10;

    private Checksums() {}

    public static int blocksIn(int bytes) {
        return Math.ceilDiv(bytes, BLOCK_BYTES);
    }

    public static int crc(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    /** Leaves the buffer's position alone. */
    public static int[] of(ByteBuffer data) {
        int[] checksums = new int[blocksIn(data.remaining())];
        for (int block = 0; block < checksums.length; block++) {
            int start = data.position() + block * BLOCK_BYTES;
            checksums[block] = crc(data.slice(start, Math.min(BLOCK_BYTES, data.limit() - start)));
        }
        return checksums;
    }

    public static int[] concat(int[] first, int[] second) {
        int[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** What {@link Chunk#digest} holds. */
    public static int digest(int[] checksums) {
        return crc(ByteBuffer.wrap(encode(checksums)));
    }

    public static byte[] encode(int[] checksums) {
        ByteBuffer bytes = ByteBuffer.allocate(checksums.length * Integer.BYTES);
        bytes.asIntBuffer().put(checksums);
        return bytes.array();
    }

    /** Reads the checksums of all the chunk's blocks, and checks them against its digest. */
    public static int[] decode(Chunk chunk, ByteBuffer bytes) {
        int[] checksums = new int[blocksIn(chunk.length())];
        if (bytes.remaining() < checksums.length * Integer.BYTES) {
            throw corrupt(chunk.id(), "its checksums are cut short");
        }
        bytes.asIntBuffer().get(checksums);
        if (digest(checksums) != chunk.digest()) {
            throw corrupt(chunk.id(), "its checksums do not match its digest");
        }
        return checksums;
    }

    /** Checks whole blocks that start at {@code offset} in a chunk against the checksums of that chunk. */
    public static void verify(long chunk, int[] checksums, int offset, ByteBuffer data) {
        int[] actual = of(data);
        int first = offset / BLOCK_BYTES;
        int wrong = Arrays.mismatch(actual, 0, actual.length, checksums, first, first + actual.length);
        if (wrong >= 0) {
            throw corrupt(chunk, "the block at byte " + (offset + wrong * BLOCK_BYTES) + " fails its checksum");
        }
    }

    public static QuernException corrupt(long chunk, String reason) {
        return new QuernException(ErrorCode.CORRUPT, "Chunk " + Chunk.name(chunk) + " is damaged: " + reason + ".");
    }
}
