package quern.common.store.client;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import quern.common.cluster.NodeRef;

/** The nodes that let a client down lately. They are avoided for a while, not for good. */
final class Suspects {
    private static final long MEMORY_NANOS = Duration.ofSeconds(30).toNanos();

    private final Map<String, Long> failedAtNanos = new ConcurrentHashMap<>();

    void add(String node) {
        failedAtNanos.put(node, System.nanoTime());
    }

    boolean contains(NodeRef node) {
        Long failed = failedAtNanos.get(node.id());
        return failed != null && isRecent(failed);
    }

    Set<String> ids() {
        failedAtNanos.values().removeIf(failed -> !isRecent(failed));
        return Set.copyOf(failedAtNanos.keySet());
    }

    void clear() {
        failedAtNanos.clear();
    }

    private static boolean isRecent(long nanos) {
        return System.nanoTime() - nanos < MEMORY_NANOS;
    }
}
