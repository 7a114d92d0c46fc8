package quern.master.scheduler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.job.WorkProtocol.OutputLocation;

/** Where a stage's outputs lie, in the order in which that became known. Every reduce reads the same pages of it. */
final class Announcements {
    static final int PAGE_SIZE = 2000;

    /** The outputs from some position on that have not been lost, and the position after them. */
    record Page(List<OutputLocation> locations, int next) {}

    private final List<@Nullable OutputLocation> entries = new ArrayList<>();
    private final Map<Integer, Page> fullPages = new HashMap<>();

    /** Returns its position. */
    int add(OutputLocation location) {
        entries.add(location);
        return entries.size() - 1;
    }

    void withdraw(int position) {
        entries.set(position, null);
        fullPages.remove(position / PAGE_SIZE);
    }

    boolean hasNews(int position) {
        return position < entries.size();
    }

    Page from(int position) {
        int number = position / PAGE_SIZE;
        int end = Math.min(entries.size(), (number + 1) * PAGE_SIZE);
        return end - position == PAGE_SIZE
                ? fullPages.computeIfAbsent(number, _ -> copy(position, end))
                : copy(position, end);
    }

    private Page copy(int from, int to) {
        List<OutputLocation> locations = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
            OutputLocation location = entries.get(i);
            if (location != null) {
                locations.add(location);
            }
        }
        return new Page(locations, to);
    }
}
