package quern.chunkserver;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.chunkserver.storage.ReplicaStore;
import quern.common.error.QuernException;
import quern.common.metrics.Tally;
import quern.common.settings.ChunkServerSettings;
import quern.common.settings.Settings;
import quern.common.store.Chunk;

/** Reads every replica through, slowly and again and again, so that damage is found before the other copies go too. */
final class Scrubber implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Scrubber.class);

    /** A node that is restarted often must still get round to it. */
    private static final Duration MAX_FIRST_PAUSE = Duration.ofMinutes(1);

    /** What finding a replica is taken to cost, so that tiny ones are not read at full speed. */
    private static final int SEEK_BYTES = 64 << 10;

    private final ReplicaStore store;
    private final Throttle throttle;
    private final Duration pause;

    Scrubber(ReplicaStore store, Settings settings) {
        this.store = store;
        throttle = new Throttle(settings.get(ChunkServerSettings.SCRUB_RATE));
        pause = settings.get(ChunkServerSettings.SCRUB_PAUSE);
    }

    @Override
    public void run() {
        try {
            Thread.sleep(pause.compareTo(MAX_FIRST_PAUSE) < 0 ? pause : MAX_FIRST_PAUSE);
            while (true) {
                scrubAll();
                Thread.sleep(pause);
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** In a new order each time, or passes that restarts cut short would never reach the last replicas. */
    private void scrubAll() {
        List<Chunk> chunks = new ArrayList<>(store.index().chunks());
        Collections.shuffle(chunks);
        for (Chunk chunk : chunks) {
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            try {
                throttle.pass(SEEK_BYTES);
                store.verify(chunk, throttle::pass);
                Tally.SCRUBBED_BYTES.add(chunk.length());
            } catch (QuernException e) {
                LOG.debug("The store has noted this, if it was not a deletion: {}", e.getMessage());
            }
        }
    }
}
