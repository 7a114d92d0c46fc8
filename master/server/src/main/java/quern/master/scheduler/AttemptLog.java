package quern.master.scheduler;

import java.util.ArrayList;
import java.util.List;
import quern.common.job.AttemptInfo;

/** A job's attempts as users see them, in the order in which they started. */
final class AttemptLog {
    private static final int PAGE_SIZE = 2000;

    private final List<AttemptInfo> entries = new ArrayList<>();

    /** Returns the entry's index. */
    int add(AttemptInfo info) {
        entries.add(info);
        return entries.size() - 1;
    }

    void replace(int index, AttemptInfo info) {
        entries.set(index, info);
    }

    List<AttemptInfo> entries() {
        return entries;
    }

    List<AttemptInfo> page(int from, long nowMillis) {
        int first = Math.clamp(from, 0, entries.size());
        return entries.subList(first, Math.min(entries.size(), first + PAGE_SIZE)).stream()
                .map(info -> info.state().ended() ? info : runningUntil(nowMillis, info))
                .toList();
    }

    private static AttemptInfo runningUntil(long nowMillis, AttemptInfo info) {
        return new AttemptInfo(
                info.id(),
                info.kind(),
                info.node(),
                info.locality(),
                info.backup(),
                info.state(),
                info.startMillis(),
                nowMillis - info.startMillis(),
                null);
    }
}
