package quern.worker.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol;
import quern.common.json.Json;
import quern.common.rpc.Address;
import quern.common.rpc.Connection;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.worker.disk.WorkDirectories;
import quern.worker.log.Tail;
import quern.worker.slot.Outcome;
import quern.worker.slot.Runner;

/** A node's handle on one runner JVM. Calls made while it starts wait, in order, until it listens. */
final class RunnerProcess implements Runner {
    private static final Logger LOG = LoggerFactory.getLogger(RunnerProcess.class);
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration FOREVER = Duration.ofDays(3650);
    private static final int LAST_OUTPUT_BYTES = 4096;

    /** A dying process closes its connections first. This is how long its own exit status is waited for. */
    private static final long DYING_MILLIS = 2000;

    private final Process process;
    private final Network network;
    private final Duration answerTimeout;
    private final Tail lastOutput = new Tail(LAST_OUTPUT_BYTES);
    private final CompletableFuture<RunnerDeath> death = new CompletableFuture<>();

    // Guarded by this.
    private final List<Consumer<Connection>> waiting = new ArrayList<>();
    private final List<CompletableFuture<?>> unanswered = new ArrayList<>();
    private @Nullable Connection connection;
    private boolean closed;
    private boolean unresponsive;

    RunnerProcess(RunnerJvm jvm, RunnerProtocol.Setup setup, Network network, boolean shared) throws IOException {
        this.network = network;
        answerTimeout = jvm.takesDebugger() ? FOREVER : ANSWER_TIMEOUT;
        Path directory = setup.directories().newRunnerDirectory();
        try {
            process = new ProcessBuilder(jvm.command(directory, shared))
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException | QuernException e) {
            WorkDirectories.discard(directory);
            throw e;
        }
        Thread reader =
                Thread.ofPlatform().name("runner-" + process.pid()).daemon().start(() -> converse(setup));
        process.onExit().thenRunAsync(() -> bury(reader, directory), Thread::startVirtualThread);
        after(ANSWER_TIMEOUT.toMillis(), this::closeUnlessStarted);
    }

    private void converse(RunnerProtocol.Setup setup) {
        try (InputStream output = process.getInputStream()) {
            process.getOutputStream().write((Json.MAPPER.writeValueAsString(setup) + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
            // The JVM may have warnings to give first.
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            for (int b = output.read(); b >= 0; b = output.read()) {
                line.write(b);
                if (b == '\n') {
                    String text = line.toString(UTF_8).strip();
                    if (text.startsWith(RunnerProtocol.LISTENING)) {
                        connect(Address.parse(text.substring(RunnerProtocol.LISTENING.length())));
                        break;
                    }
                    line.writeTo(lastOutput);
                    line.reset();
                }
            }
            output.transferTo(lastOutput);
        } catch (IOException | QuernException e) {
            LOG.debug("Lost the pipes of runner {}", process.pid(), e);
        }
    }

    private synchronized void connect(Address address) {
        Connection opened = network.connection(address);
        connection = opened;
        waiting.forEach(call -> call.accept(opened));
        waiting.clear();
    }

    private synchronized <R> CompletableFuture<R> call(Request<R> request, Duration timeout) {
        if (death.isDone()) {
            return CompletableFuture.failedFuture(death.join());
        }
        CompletableFuture<R> answer = new CompletableFuture<>();
        unanswered.removeIf(CompletableFuture::isDone);
        unanswered.add(answer);
        Consumer<Connection> send = runner -> runner.call(request, timeout).whenComplete((reply, failure) -> {
            if (failure == null) {
                answer.complete(reply);
            } else {
                after(DYING_MILLIS, this::closeUnresponsive);
            }
        });
        if (connection == null) {
            waiting.add(send);
        } else {
            send.accept(connection);
        }
        return answer;
    }

    @Override
    public void open(OpenJob job) {
        call(job, answerTimeout);
    }

    @Override
    public CompletableFuture<Outcome> run(RunAttempt attempt) {
        return call(attempt, FOREVER);
    }

    @Override
    public void stop(AttemptId attempt) {
        call(new RunnerProtocol.StopAttempt(attempt), answerTimeout);
    }

    @Override
    public CompletableFuture<List<WorkProtocol.Progress>> progress() {
        return call(new RunnerProtocol.ListProgress(), answerTimeout);
    }

    @Override
    public void forget(String job) {
        call(new RunnerProtocol.ForgetJob(job), answerTimeout);
    }

    @Override
    public synchronized boolean isAlive() {
        return !closed && process.isAlive();
    }

    @Override
    public synchronized void close() {
        closed = true;
        process.toHandle().destroyForcibly();
    }

    private synchronized void closeUnlessStarted() {
        if (connection == null) {
            closeUnresponsive();
        }
    }

    private synchronized void closeUnresponsive() {
        if (isAlive()) {
            unresponsive = true;
            close();
        }
    }

    private void bury(Thread reader, Path directory) {
        try {
            // At this the runner's guard kills whatever it left running, which also ends its output.
            process.getOutputStream().close();
            reader.join(DYING_MILLIS);
        } catch (IOException | InterruptedException e) {
            LOG.debug("Lost the pipes of runner {}", process.pid(), e);
        }
        WorkDirectories.discard(directory);
        synchronized (this) {
            String output = new String(lastOutput.toByteArray(), UTF_8).strip();
            RunnerDeath cause = new RunnerDeath(causeOfDeath(), output, connection != null);
            if (!closed || unresponsive) {
                LOG.warn("Runner {}: {} {}", process.pid(), cause.getMessage(), output);
            }
            death.complete(cause);
            unanswered.forEach(answer -> answer.completeExceptionally(cause));
            unanswered.clear();
        }
    }

    private String causeOfDeath() {
        int status = process.exitValue();
        if (connection == null) {
            return "The runner process could not start.";
        }
        if (unresponsive) {
            return "The runner process stopped answering, most likely for lack of memory, and was killed.";
        }
        if (status == RunnerMain.OUT_OF_MEMORY_STATUS) {
            return "The runner process ended with status 3, as it does when it runs out of memory. "
                    + "Have the job hold less, or raise the setting runner-memory.";
        }
        return status > 128
                ? "The runner process was killed by signal " + (status - 128) + "."
                : "The runner process exited with status " + status + ".";
    }

    private static void after(long millis, Runnable action) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS).execute(action);
    }
}
