package quern.master.journal;

import java.util.HexFormat;

/** Numbers as keys, in the order of their unsigned values. */
public final class Keys {
    private Keys() {}

    public static String of(long number) {
        return HexFormat.of().toHexDigits(number);
    }

    /** The number with which a key begins. */
    public static long parse(String key) {
        return HexFormat.fromHexDigitsToLong(key, 0, 16);
    }
}
