package quern.worker;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Done;
import quern.common.settings.ChunkServerSettings;
import quern.common.settings.Settings;
import quern.worker.log.LogStore;
import quern.worker.runner.Machine;
import quern.worker.runner.RunnerFactory;
import quern.worker.shuffle.MapOutputs;
import quern.worker.slot.SlotContext;

/**
 * A node's side of the scheduler's protocol. It enlists, keeps one poll for work open, and sends heartbeats. Whenever
 * the master no longer knows it, it enlists again with all that it has, so that nothing needs to be done twice.
 */
public final class Worker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Duration EXPIRY_INTERVAL = Duration.ofSeconds(1);

    private final MasterClient master;
    private final NodeRef node;
    private final int slots;
    private final WorkProtocol.WorkerId id;
    private final WorkerThread thread = new WorkerThread();
    private final MapOutputs outputs;
    private final Attempts attempts;
    private final CompletableFuture<Done> enlisted = new CompletableFuture<>();

    private OptionalLong epoch = OptionalLong.empty();
    private boolean beating;
    private String lastComplaint = "";

    /** Without a store for logs, what tasks print goes to the console of their slots. */
    public Worker(SlotContext context, RunnerFactory runners, MapOutputs outputs, @Nullable LogStore logs) {
        this.master = context.master();
        this.node = context.node();
        this.outputs = outputs;
        slots = slotCount(context.settings());
        id = new WorkProtocol.WorkerId(node.id(), new SecureRandom().nextLong());
        attempts = new Attempts(context, id, thread, runners, outputs, logs);
        thread.execute(this::enlist);
        thread.every(context.settings().get(ChunkServerSettings.HEARTBEAT), this::heartbeat);
        thread.every(EXPIRY_INTERVAL, attempts::expire);
    }

    public static int slotCount(Settings settings) {
        return Machine.here().slots(settings);
    }

    /** Completes when a master first takes this worker on. */
    public CompletableFuture<Done> enlisted() {
        return enlisted;
    }

    private void enlist() {
        epoch = OptionalLong.empty();
        attempts.forgetJobsWithoutTrace();
        master.sendOnce(new WorkProtocol.Enlist(node, id.incarnation(), slots, attempts.list(), outputs.list()))
                .whenCompleteAsync(
                        (granted, failure) -> {
                            if (failure == null) {
                                epoch = OptionalLong.of(granted);
                                lastComplaint = "";
                                poll(0);
                                enlisted.complete(Done.DONE);
                            } else {
                                retry(failure, this::enlist);
                            }
                        },
                        thread);
    }

    private void poll(long received) {
        master.sendOnce(new WorkProtocol.PollWork(id, epoch.orElseThrow(), received))
                .whenComplete((work, failure) -> thread.execute(() -> {
                    if (failure == null) {
                        poll(work.sequence());
                        attempts.apply(work);
                    } else if (QuernException.from(failure).code() == ErrorCode.STALE) {
                        enlist();
                    } else {
                        retry(failure, () -> poll(received));
                    }
                }));
    }

    private void retry(Throwable failure, Runnable step) {
        String complaint = QuernException.from(failure).getMessage();
        if (!complaint.equals(lastComplaint)) {
            LOG.info("Waiting for the scheduler: {}", complaint);
            lastComplaint = complaint;
        }
        thread.after(PAUSE, step);
    }

    /** One at a time, so that a worker that cannot hear the master also falls silent, and loses its tasks. */
    private void heartbeat() {
        if (beating) {
            return;
        }
        beating = true;
        attempts.progress()
                .thenCompose(progress ->
                        master.sendOnce(new WorkProtocol.WorkerHeartbeat(id, epoch.orElseThrow(), progress)))
                .whenCompleteAsync((_, _) -> beating = false, thread);
    }

    /** Ends every runner. The master learns of it when the connection closes. */
    @Override
    public void close() {
        thread.close(attempts::close);
    }
}
