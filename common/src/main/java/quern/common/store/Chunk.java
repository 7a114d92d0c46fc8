package quern.common.store;

import java.util.HexFormat;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** A sealed chunk, which never changes. Its digest is the CRC32C of its blocks' checksums. */
public record Chunk(long id, int length, int digest) {
    /** For a chunk that a request describes. */
    public void checkLength() {
        if (length < 0 || length > ReplicaHeader.MAX_CHUNK_BYTES) {
            throw new QuernException(ErrorCode.INVALID, "No chunk has " + length + " bytes.");
        }
    }

    /** The id as users and file names show it. */
    public static String name(long id) {
        return HexFormat.of().toHexDigits(id);
    }
}
