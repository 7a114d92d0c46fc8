package quern.common.job;

import java.util.List;
import quern.common.rpc.Request;

/** What clients ask of a worker. */
public final class LogProtocol {
    private LogProtocol() {}

    /** What these attempts printed, in the same order; empty for one that printed nothing. Each log is bounded. */
    public record ReadLogs(List<AttemptId> attempts) implements Request<List<String>> {
        public static final int MAX_ATTEMPTS = 32;
    }
}
