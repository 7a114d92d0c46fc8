package quern.engine.shuffle;

/** Where one partition lies in a map output file. */
public record Segment(long offset, long bytes) {}
