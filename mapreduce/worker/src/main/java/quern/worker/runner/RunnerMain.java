package quern.worker.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufAllocator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import quern.common.cluster.MasterClient;
import quern.common.json.Json;
import quern.common.rpc.Address;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.worker.log.PrintRouter;
import quern.worker.slot.Runner;
import quern.worker.slot.SlotContext;
import quern.worker.slot.Slots;
import quern.worker.slot.StoreStorage;
import quern.worker.slot.TaskStorage;

/** The process in which jobs' code runs: slots, served to its node on loopback. */
final class RunnerMain {
    /** The status with which the JVM itself ends when it is told to exit on a full heap. */
    static final int OUT_OF_MEMORY_STATUS = 3;

    private static final Duration WAIT_TO_BE_KILLED = Duration.ofSeconds(10);

    private RunnerMain() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        Process guard = startGuard();
        System.setIn(InputStream.nullInputStream());
        // Building the mapper and building the network are the two halves of a runner's start.
        var parsed = CompletableFuture.supplyAsync(() -> Json.MAPPER.readValue(line, RunnerProtocol.Setup.class));
        ByteBufAllocator.DEFAULT.directBuffer(0).release();
        RunnerProtocol.Setup setup = parsed.join();

        Network network = new Network(Secret.of(setup.secret()));
        Listener listener = network.bind(Address.loopback(0));
        MasterClient master = MasterClient.patient(network, setup.masters());
        Settings settings = new Settings(setup.settings());
        TaskStorage storage = new StoreStorage(master, setup.node());
        SlotContext context = new SlotContext(master, storage, setup.node(), setup.directories(), settings);
        Slots slots =
                new Slots(context, setup.slots(), setup.heapBytes(), new Slots.Host(System.err, outcome -> outcome));
        listener.serve(routes(slots, guard.toHandle()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> blameExit(slots)));
        Thread.setDefaultUncaughtExceptionHandler(RunnerMain::uncaught);

        PrintStream out = System.out;
        PrintRouter.install();
        out.println(RunnerProtocol.LISTENING + listener.address());
        guard.waitFor();
        Runtime.getRuntime().halt(1);
    }

    /**
     * Starts a process that kills this one's whole process group when the node's end of standard input closes. That
     * holds however the node or the runner dies or hangs, and it reaches children whose parents are gone.
     */
    private static Process startGuard() throws IOException {
        return new ProcessBuilder(
                        "sh",
                        "-c",
                        "read _; kill -s KILL -- -" + ProcessHandle.current().pid())
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private static Routes routes(Slots slots, ProcessHandle guard) {
        Set<String> usersJobs = ConcurrentHashMap.newKeySet();
        return new Routes()
                .on(Runner.OpenJob.class, done(job -> {
                    slots.open(job);
                    if (!job.jars().isEmpty()) {
                        usersJobs.add(job.id());
                    }
                }))
                .on(
                        Runner.RunAttempt.class,
                        (request, call) -> slots.run(request).thenAccept(call::reply))
                .on(RunnerProtocol.StopAttempt.class, done(request -> slots.stop(request.attempt())))
                .on(
                        RunnerProtocol.ListProgress.class,
                        (_, call) -> slots.progress().thenAccept(call::reply))
                .on(RunnerProtocol.ForgetJob.class, done(request -> {
                    slots.forget(request.job());
                    if (usersJobs.remove(request.job()) && usersJobs.isEmpty()) {
                        killStrays(guard);
                    }
                }));
    }

    /** Processes that users' code started and left must not outlive its jobs, as this one does. */
    private static void killStrays(ProcessHandle guard) {
        ProcessHandle self = ProcessHandle.current();
        Stream.concat(self.descendants(), ProcessHandle.allProcesses().filter(other -> isInGroup(other, self)))
                .filter(stray -> !stray.equals(self) && !stray.equals(guard))
                .forEach(ProcessHandle::destroyForcibly);
    }

    /** A process whose parent has ended is no descendant any more, but keeps its group. */
    private static boolean isInGroup(ProcessHandle process, ProcessHandle leader) {
        try {
            // The fields after the command's name are the state, the parent and the group.
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), ISO_8859_1);
            return stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[2].equals(Long.toString(leader.pid()));
        } catch (IOException ended) {
            return false;
        }
    }

    private static <Q> Routes.Handler<Q, Done> done(Consumer<Q> action) {
        return (request, call) -> {
            action.accept(request);
            call.reply(Done.DONE);
        };
    }

    /** Holds the exit back while the node hears whose doing it is. The node then ends this process. */
    private static void blameExit(Slots slots) {
        if (slots.failExiting()) {
            Futures.backOff(WAIT_TO_BE_KILLED);
        }
    }

    /** A thread that a full heap has killed may be one that the runner cannot do without. */
    private static void uncaught(Thread thread, Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            Runtime.getRuntime().halt(OUT_OF_MEMORY_STATUS);
        }
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        failure.printStackTrace(System.err);
    }
}
