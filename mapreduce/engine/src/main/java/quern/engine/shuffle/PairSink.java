package quern.engine.shuffle;

import quern.api.Bytes;

/** Takes encoded pairs. */
@FunctionalInterface
public interface PairSink {
    void add(Bytes key, Bytes value);
}
