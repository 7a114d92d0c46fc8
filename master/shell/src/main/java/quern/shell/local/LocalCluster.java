package quern.shell.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.job.JobClient;
import quern.common.job.TaskFailure;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.master.journal.Journal;
import quern.master.loop.MasterLoop;
import quern.master.scheduler.Scheduler;
import quern.worker.Worker;
import quern.worker.disk.WorkDirectories;
import quern.worker.log.PrintRouter;
import quern.worker.runner.RunnerFactory;
import quern.worker.shuffle.MapOutputs;
import quern.worker.slot.Outcome;
import quern.worker.slot.SlotContext;
import quern.worker.slot.Slots;
import quern.worker.slot.Stacks;

/**
 * A master and one worker inside this process, over local files: the scheduler, the worker and the engine of a real
 * cluster, with no journal and no store. However the process ends, short of SIGKILL, only jobs' output stays.
 */
public final class LocalCluster implements AutoCloseable {
    private static final long MAX_HEAP_BYTES_PER_SLOT = 768L << 20;
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(1);
    private static final Duration FAILURE_PATIENCE = Duration.ofSeconds(10);

    private final PrintStream console = System.err;
    private final Thread onExit = new Thread(this::exiting);
    private final List<Slots> started = new CopyOnWriteArrayList<>();

    /** Undone last to first. Guarded by this. */
    private final Deque<Runnable> undo = new ArrayDeque<>();

    private final JobClient jobs;

    private LocalCluster(Settings settings) throws IOException {
        Runtime.getRuntime().addShutdownHook(onExit);
        try {
            jobs = assemble(settings);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    public static LocalCluster start(Settings settings) throws IOException {
        return new LocalCluster(settings);
    }

    /** A client whose jobs' paths are local ones. */
    public JobClient jobs() {
        return jobs;
    }

    private synchronized JobClient assemble(Settings settings) throws IOException {
        String temporary = Objects.requireNonNullElse(System.getenv("TMPDIR"), System.getProperty("java.io.tmpdir"));
        Path scratch = Files.createTempDirectory(Path.of(temporary), "quern-");
        undo.push(() -> WorkDirectories.delete(scratch));
        WorkDirectories directories = WorkDirectories.create(List.of(scratch.resolve("work")));

        Network network = new Network(Secret.generate());
        undo.push(network::close);
        Listener listener = network.bind(Address.loopback(0));
        NodeRef node = new NodeRef("local", listener.address(), "local");
        LocalFiles files = new LocalFiles(node, settings);
        undo.push(files::close);
        MasterLoop loop = MasterLoop.start(
                Journal.NONE, environment -> List.of(new Scheduler(environment, settings, files)), this::failed);
        undo.push(loop::close);
        listener.serve(loop.routes());

        MasterClient master = new MasterClient(network, listener.address());
        SlotContext context = new SlotContext(master, files, node, directories, settings);
        undo.push(PrintRouter.install());
        undo.push(() -> started.forEach(slots -> slots.awaitStopped(STOP_PATIENCE)));
        Worker worker = new Worker(context, inProcess(context), new MapOutputs(), null);
        undo.push(worker::close);
        // A job is cut into tasks for the slots that the scheduler knows of.
        Futures.await(worker.enlisted());
        return new JobClient(master, files);
    }

    private RunnerFactory inProcess(SlotContext context) {
        int count = Worker.slotCount(context.settings());
        long heapBytes = Math.min(Runtime.getRuntime().maxMemory() / 2, count * MAX_HEAP_BYTES_PER_SLOT);
        return _ -> {
            Slots slots = new Slots(context, count, heapBytes, new Slots.Host(console, this::giveUp));
            started.add(slots);
            return slots;
        };
    }

    /**
     * No runner can be replaced here: a stuck thread stays, and a full heap is also the master's. So the job gets no
     * further attempt, and if the master and the worker are past saying so, this does.
     */
    private Outcome giveUp(Outcome outcome) {
        TaskFailure cause = requireNonNull(outcome.failure());
        CompletableFuture.delayedExecutor(FAILURE_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    if (!isDismantled()) {
                        abort("The job failed. " + cause.message() + "\n" + cause.detail());
                    }
                });
        return Outcome.failed(
                new TaskFailure(TaskFailure.Blame.INPUT, cause.message(), cause.detail(), cause.record()));
    }

    private synchronized boolean isDismantled() {
        return undo.isEmpty();
    }

    /** The process is ending under a job: by a signal, or because the job's code said so. */
    private void exiting() {
        Optional<String> exit = Thread.getAllStackTraces().values().stream()
                .flatMap(stack -> Stacks.ofExit(stack).stream())
                .findFirst();
        exit.ifPresent(stack -> abort("The job failed: its code called System.exit.\n" + stack));
        dismantle();
    }

    /** On another thread, since dismantling waits for the one that failed. */
    private void failed(Throwable cause) {
        Thread.ofPlatform().start(() -> abort("The job failed: " + cause));
    }

    private void abort(String message) {
        try {
            console.println("quern: " + message);
            dismantle();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private synchronized void dismantle() {
        boolean interrupted = Thread.interrupted();
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        dismantle();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook decides the exit status.
        }
    }
}
