package quern.shell.jobs;

import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobClient;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.shell.console.Console;
import quern.shell.console.ProgressLine;

/** Shows a job's progress, and then how it ended. Anything but success is thrown. */
final class JobWatcher {
    private final JobClient jobs;
    private final Console console;
    private final boolean json;

    JobWatcher(JobClient jobs, Console console, boolean json) {
        this.jobs = jobs;
        this.console = console;
        this.json = json;
    }

    /** Follows a job that Ctrl-C leaves running. */
    void follow(String id) {
        conclude(await(id));
    }

    /** Follows a job that Ctrl-C cancels. */
    void own(String id) {
        JobStatus status;
        try {
            status = await(id);
        } catch (QuernException e) {
            if (e.code() != ErrorCode.CANCELLED) {
                throw new QuernException(
                        e.code(),
                        e.getMessage() + " Job " + id + " may still run: 'quern wait " + id + "' follows it.",
                        e);
            }
            var _ = Thread.interrupted();
            jobs.kill(id);
            status = await(id);
        }
        conclude(status);
    }

    private JobStatus await(String id) {
        try (ProgressLine progress = console.progress()) {
            return jobs.await(id, status -> progress.show(status.fraction(), () -> JobText.activity(status)));
        }
    }

    private void conclude(JobStatus status) {
        if (json) {
            console.printJson(JobJson.of(status, jobs.attempts(status.id())));
        }
        if (status.state() != RunState.SUCCEEDED) {
            throw new QuernException(
                    status.state() == RunState.KILLED ? ErrorCode.CANCELLED : ErrorCode.USER_CODE,
                    JobText.failure(status));
        }
        console.message(JobText.summary(status));
    }
}
