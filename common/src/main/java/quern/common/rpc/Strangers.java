package quern.common.rpc;

import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;

/**
 * Bounds a listener's connections that have not proved the secret yet. The oldest makes way for the newest, so
 * connections that are merely held open keep no member out.
 */
final class Strangers {
    private final int limit;
    private final SequencedSet<Channel> waiting = new LinkedHashSet<>();

    Strangers(int limit) {
        this.limit = limit;
    }

    synchronized void watch(Channel channel, CompletableFuture<?> handshake) {
        waiting.add(channel);
        handshake.whenComplete((_, _) -> forget(channel));
        if (waiting.size() > limit) {
            waiting.removeFirst().close();
        }
    }

    private synchronized void forget(Channel channel) {
        waiting.remove(channel);
    }
}
