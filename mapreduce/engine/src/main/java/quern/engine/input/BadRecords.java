package quern.engine.input;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import quern.common.job.TaskFailure;
import quern.common.job.TaskFailure.BadRecord;
import quern.engine.failure.Failures;
import quern.engine.failure.TaskAbort;

/**
 * The records that a map passes over. One that fails may have emitted or counted something first, so the map goes on
 * only to find the rest, and then runs again without them.
 */
public final class BadRecords {
    private record Place(String file, long offset) {}

    private final int limit;
    private final Map<Place, BadRecord> known = new LinkedHashMap<>();
    private boolean foundMore;

    public BadRecords(int limit) {
        this.limit = limit;
    }

    boolean contains(String file, long offset) {
        return !known.isEmpty() && known.containsKey(new Place(file, offset));
    }

    /** Notes a record to pass over, or ends the attempt if there are too many. */
    void add(BadRecord record, Throwable cause) {
        TaskFailure failure = Failures.of(cause, record);
        if (known.size() == limit) {
            String message = limit == 0
                    ? failure.message()
                    : "More than " + limit + " records are bad. The latest: " + failure.message();
            throw TaskAbort.of(new TaskFailure(failure.blame(), message, failure.detail(), record));
        }
        known.put(new Place(record.file(), record.offset()), record);
        foundMore = true;
    }

    /** Whether the run that just ended met a new one, and so must be repeated. */
    public boolean takeFoundMore() {
        boolean found = foundMore;
        foundMore = false;
        return found;
    }

    public List<BadRecord> all() {
        return List.copyOf(known.values());
    }
}
