package quern.common.web;

/** What a token allows. Each scope includes those before it. */
public enum Scope {
    /** The metrics alone. */
    METRICS,
    /** All that changes nothing: files, jobs and their logs. */
    READ,
    WRITE;

    public boolean includes(Scope other) {
        return compareTo(other) >= 0;
    }
}
