package quern.common.rpc;

/**
 * Numbers the connections between two processes, so that no kind of traffic holds up another. One thread serves each
 * connection, so a large machine spreads its bulk over a few of each kind.
 */
public final class Lanes {
    /** A probe that times out takes its connection down, so it shares none with other calls. */
    public static final int PROBE = 90;

    public static final int PING = 99;

    private static final int STRIPES = Math.clamp(Runtime.getRuntime().availableProcessors() / 8, 1, 4);
    private static final int FIRST_BULK = 100;

    private Lanes() {}

    public static int shuffle(int partition) {
        return bulk(0, partition);
    }

    public static int read(long chunk) {
        return bulk(1, chunk);
    }

    /** A chunk's pieces keep their order, and each hop of a pipeline has lanes of its own. */
    public static int write(long chunk, int hopsLeft) {
        return bulk(1 + hopsLeft, chunk);
    }

    private static int bulk(int kind, long key) {
        return FIRST_BULK + kind * STRIPES + Math.floorMod(Long.hashCode(key), STRIPES);
    }
}
