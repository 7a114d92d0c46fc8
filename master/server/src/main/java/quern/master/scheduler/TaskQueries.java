package quern.master.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.List;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Routes;
import quern.common.store.LocatedFile;
import quern.master.splits.Inputs;

/** Answers what running tasks ask about their job. */
final class TaskQueries {
    private final Jobs jobs;

    TaskQueries(Jobs jobs) {
        this.jobs = jobs;
    }

    void route(Routes routes) {
        routes.answer(WorkProtocol.DescribeJob.class, request -> brief(jobs.get(request.job())))
                .answer(WorkProtocol.OpenInput.class, this::openInput)
                .answer(WorkProtocol.ReadBroadcast.class, this::broadcast);
    }

    private static WorkProtocol.JobBrief brief(Job job) {
        Inputs shipped = job.files.shipped;
        return new WorkProtocol.JobBrief(
                job.spec,
                job.stages.stream().map(stage -> stage.tasks.size()).toList(),
                job.stages.stream().map(Stage::partitions).toList(),
                shipped.files().stream().map(shipped::locate).toList());
    }

    private LocatedFile openInput(WorkProtocol.OpenInput request) {
        Inputs inputs = jobs.get(request.job()).files.inputs;
        if (request.fileIndex() < 0 || request.fileIndex() >= inputs.files().size()) {
            throw new QuernException(
                    ErrorCode.INVALID, "Job " + request.job() + " has no input " + request.fileIndex() + ".");
        }
        return inputs.locate(inputs.files().get(request.fileIndex()));
    }

    private List<byte[]> broadcast(WorkProtocol.ReadBroadcast request) {
        Stage stage = jobs.get(request.job()).stage(request.stage());
        if (!stage.isComplete()) {
            throw new QuernException(ErrorCode.CANCELLED, "Stage '" + stage.spec.name() + "' has started over.");
        }
        return stage.tasks.stream()
                .map(task -> requireNonNull(task.commit).broadcast())
                .toList();
    }
}
