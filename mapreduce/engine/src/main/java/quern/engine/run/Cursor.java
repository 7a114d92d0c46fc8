package quern.engine.run;

/** Steps through keys and values in order. The current ones lie in {@link #array}, until the next step. */
public abstract class Cursor {
    public byte[] array = {};
    public int keyOffset;
    public int keyLength;
    public int valueOffset;
    public int valueLength;

    /** Set when the key is known to be the previous record's. When it is not set, the key still may be. */
    public boolean repeatsKey;

    /** Moves to the next record, or returns false at the end. */
    public abstract boolean next();
}
