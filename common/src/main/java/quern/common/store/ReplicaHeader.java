package quern.common.store;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/**
 * What a stored replica starts with, in a file of its own or in a pack. Numbers are big-endian.
 *
 * <pre>
 * "QCHK" | uint16 version | uint16 data offset | int64 chunk id | int32 length | int32 digest | int32 CRC32C of these
 * </pre>
 *
 * The blocks' checksums follow, then zeros up to the data offset, then the data.
 */
public record ReplicaHeader(Chunk chunk, int dataOffset) {
    public static final int BYTES = 28;
    public static final int MAX_CHUNK_BYTES = 64 << 20;

    private static final int MAGIC = 0x5143484b;
    private static final short VERSION = 1;
    private static final int CHECKED_BYTES = BYTES - Integer.BYTES;

    /** A header with no gap between the checksums and the data. */
    public static ReplicaHeader tight(Chunk chunk) {
        return new ReplicaHeader(chunk, BYTES + Checksums.blocksIn(chunk.length()) * Integer.BYTES);
    }

    /** The header at the buffer's position, or null if the bytes there are not one. */
    public static @Nullable ReplicaHeader parse(ByteBuffer buffer) {
        ByteBuffer bytes = buffer.slice();
        if (bytes.remaining() < BYTES
                || bytes.getInt() != MAGIC
                || bytes.getInt(CHECKED_BYTES) != Checksums.crc(bytes.slice(0, CHECKED_BYTES))) {
            return null;
        }
        short version = bytes.getShort();
        if (version != VERSION) {
            throw new QuernException(
                    ErrorCode.REFUSED,
                    "A chunk has format version " + version + ", which needs a newer Quern. Upgrade this node.");
        }
        int dataOffset = bytes.getChar();
        Chunk chunk = new Chunk(bytes.getLong(), bytes.getInt(), bytes.getInt());
        return chunk.length() < 0 || chunk.length() > MAX_CHUNK_BYTES ? null : new ReplicaHeader(chunk, dataOffset);
    }

    /** Puts everything that comes before the data. */
    public void writeTo(ByteBuffer out, int[] checksums) {
        int start = out.position();
        out.putInt(MAGIC).putShort(VERSION).putChar((char) dataOffset);
        out.putLong(chunk.id()).putInt(chunk.length()).putInt(chunk.digest());
        out.putInt(Checksums.crc(out.slice(start, CHECKED_BYTES))).put(Checksums.encode(checksums));
        out.put(new byte[start + dataOffset - out.position()]);
    }

    /** The size of the whole replica. */
    public int storedBytes() {
        return dataOffset + chunk.length();
    }
}
