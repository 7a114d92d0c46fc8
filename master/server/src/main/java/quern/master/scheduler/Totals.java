package quern.master.scheduler;

import java.util.HashMap;
import java.util.Map;
import quern.common.job.Locality;

/** Sums over a stage's commits. Replacing a commit takes the old one out, so each task counts once. */
final class Totals {
    final Map<String, Long> counters = new HashMap<>();
    final Map<Locality, Integer> locality = new HashMap<>();
    int commits;
    long outputBytes;
    long broadcastBytes;
    long skippedRecords;

    void add(Commit commit) {
        count(commit, 1);
    }

    void remove(Commit commit) {
        count(commit, -1);
    }

    private void count(Commit commit, int sign) {
        commit.counters().forEach((name, value) -> counters.merge(name, sign * value, Long::sum));
        locality.merge(commit.locality(), sign, Integer::sum);
        commits += sign;
        outputBytes += sign * commit.outputBytes();
        broadcastBytes += (long) sign * commit.broadcast().length;
        skippedRecords += (long) sign * commit.skipped().size();
    }
}
