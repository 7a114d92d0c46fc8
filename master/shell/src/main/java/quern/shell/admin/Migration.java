package quern.shell.admin;

import java.io.IOException;
import java.time.Duration;
import quern.common.cluster.OperatorProtocol.Remaining;
import quern.common.rpc.Futures;
import quern.common.rpc.Request;
import quern.common.settings.Units;
import quern.shell.cli.Session;
import quern.shell.console.ProgressLine;
import quern.shell.console.Words;

/** Follows chunks that the master is moving between nodes. */
final class Migration {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private Migration() {}

    /** Repeats the request until nothing remains. */
    static void follow(Session session, Request<Remaining> request) throws IOException {
        try (ProgressLine progress = session.console().progress()) {
            long mostBytes = 1;
            while (true) {
                Remaining remaining = session.master().call(request);
                if (remaining.chunks() == 0) {
                    return;
                }
                mostBytes = Math.max(mostBytes, remaining.bytes());
                progress.show(
                        1 - (double) remaining.bytes() / mostBytes,
                        () -> Words.count(remaining.chunks(), "chunk") + " left, "
                                + Units.formatSize(remaining.bytes()));
                Futures.backOff(PAUSE);
            }
        }
    }
}
