package quern.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import quern.common.job.TaskFailure;

/** What a job under test wrote, by part name, and what it counted and skipped. */
public record JobOutput(
        SortedMap<String, byte[]> parts, Map<String, Long> counters, List<TaskFailure.BadRecord> skipped) {
    /** All the parts, one after another. */
    public byte[] bytes() {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.values().forEach(all::writeBytes);
        return all.toByteArray();
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }

    public List<String> lines() {
        return text().lines().toList();
    }

    public long counter(String name) {
        return counters.getOrDefault(name, 0L);
    }
}
