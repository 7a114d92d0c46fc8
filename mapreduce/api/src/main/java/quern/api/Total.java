package quern.api;

/**
 * A key and what its numbers folded to. It is borrowed, like its key.
 *
 * @param <K> the key
 */
public final class Total<K> {
    private K key;
    private long count;

    public Total(K key, long count) {
        this.key = key;
        this.count = count;
    }

    public K key() {
        return key;
    }

    public long count() {
        return count;
    }

    /** Reuses this object for another key. */
    public Total<K> set(K newKey, long newCount) {
        key = newKey;
        count = newCount;
        return this;
    }

    @Override
    public String toString() {
        return key + "\t" + count;
    }
}
