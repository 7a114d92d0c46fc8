package quern.worker.runner;

import java.util.List;
import java.util.Map;
import quern.common.cluster.NodeRef;
import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Address;
import quern.common.rpc.Done;
import quern.common.rpc.Request;
import quern.worker.disk.WorkDirectories;

/** What a node asks of a runner process, besides {@link Runner.OpenJob} and {@link Runner.RunAttempt}. */
final class RunnerProtocol {
    /** Starts the line of standard output in which a runner tells its node where to reach it. */
    static final String LISTENING = "Runner listening on ";

    private RunnerProtocol() {}

    /** The one line that a runner reads from its standard input, where no other user can see the secret. */
    record Setup(
            String secret,
            List<Address> masters,
            NodeRef node,
            WorkDirectories directories,
            Map<String, String> settings,
            int slots,
            long heapBytes) {
        @Override
        public String toString() {
            return "Setup for " + node;
        }
    }

    record StopAttempt(AttemptId attempt) implements Request<Done> {}

    record ListProgress() implements Request<List<WorkProtocol.Progress>> {}

    record ForgetJob(String job) implements Request<Done> {}
}
