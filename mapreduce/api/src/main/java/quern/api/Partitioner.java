package quern.api;

/** Chooses which reducer gets a key. */
@FunctionalInterface
public interface Partitioner<K> {
    /** A number from 0 up to {@code partitions}, the same in every process: an enum's {@code hashCode} is not. */
    int partition(K key, int partitions);
}
