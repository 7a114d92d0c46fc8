package quern.common.store;

import java.util.HexFormat;

/** A sealed chunk, which never changes. Its digest is the CRC32C of its blocks' checksums. */
public record Chunk(long id, int length, int digest) {
    /** The id as users and file names show it. */
    public static String name(long id) {
        return HexFormat.of().toHexDigits(id);
    }
}
