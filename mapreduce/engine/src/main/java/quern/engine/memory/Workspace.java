package quern.engine.memory;

import java.nio.file.Path;
import quern.api.Counter;

/**
 * What one attempt sorts and merges in.
 *
 * @param heartbeat called as long merges go on
 */
public record Workspace(TaskMemory memory, Path scratch, Counter spills, Runnable heartbeat) {
    /** A new file's path, counted as a spill. */
    public Path newSpillFile() {
        spills.increment();
        return scratch.resolve("spill-" + spills.value());
    }
}
