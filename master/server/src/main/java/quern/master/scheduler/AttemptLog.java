package quern.master.scheduler;

import java.util.ArrayList;
import java.util.List;
import quern.common.job.AttemptInfo;

/** A job's attempts as users see them. An entry is written when its attempt starts, and again when that ends. */
final class AttemptLog {
    private final List<AttemptInfo> entries = new ArrayList<>();
    private final List<AttemptInfo> ended = new ArrayList<>();

    /** Returns the entry's index. */
    int add(AttemptInfo info) {
        entries.add(info);
        if (info.state().ended()) {
            ended.add(info);
        }
        return entries.size() - 1;
    }

    void end(int index, AttemptInfo info) {
        entries.set(index, info);
        ended.add(info);
    }

    /** In the order in which they started. */
    List<AttemptInfo> entries() {
        return entries;
    }

    /** Only ever grows at its end, so a follower need only remember how many it has seen. */
    List<AttemptInfo> ended() {
        return ended;
    }
}
