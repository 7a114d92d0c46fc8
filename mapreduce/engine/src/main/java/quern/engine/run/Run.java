package quern.engine.run;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;

/** A sorted run, and the attempt whose output it is, if not this one's. */
public sealed interface Run {
    long bytes();

    @Nullable
    AttemptId source();

    record InMemory(
            byte[] array, int offset, long bytes, @Nullable AttemptId source) implements Run {}

    record InFile(
            Path file, long offset, long bytes, @Nullable AttemptId source) implements Run {}
}
