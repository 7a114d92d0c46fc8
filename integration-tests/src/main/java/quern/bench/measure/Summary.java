package quern.bench.measure;

/** Enough of an output to compare it with another. */
public interface Summary {
    /** Throws a {@link WrongOutputException} that starts with {@code whose}, unless the two agree. */
    void requireSame(Summary expected, String whose);
}
