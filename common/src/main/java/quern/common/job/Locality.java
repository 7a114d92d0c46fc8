package quern.common.job;

/** How near a map ran to most of its input. */
public enum Locality {
    NODE,
    RACK,
    REMOTE
}
