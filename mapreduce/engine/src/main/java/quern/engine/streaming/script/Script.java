package quern.engine.streaming.script;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import quern.api.Bytes;
import quern.api.TaskContext;
import quern.common.error.QuernException;
import quern.common.job.TaskFailure;
import quern.common.job.TaskFailure.Blame;
import quern.common.settings.Units;
import quern.engine.failure.TaskAbort;

/**
 * One run of a user's program, which is written lines and prints lines.
 *
 * <p>A thread for each pipe does nothing but move blocks. The task's thread waits only for their news, and takes what
 * was printed while it waits for room to write. So no script can deadlock it, an interrupt always reaches it, and it
 * alone emits.
 */
public final class Script {
    private static final int BLOCK_BYTES = 128 << 10;
    private static final int BLOCKS_PER_PIPE = 2;
    private static final long MAX_LINE_BYTES = 64 << 20;
    private static final Duration LINGER = Duration.ofSeconds(30);
    private static final Block END = new Block(new byte[0], 0);

    private sealed interface Event {}

    /** As an event, output of the script. */
    @SuppressWarnings("ArrayRecordComponent") // A buffer that is handed on, and never compared.
    private record Block(byte[] bytes, int length) implements Event {}

    /** The script has read the block, or never will. */
    private record Taken(Block block) implements Event {}

    private record Exited(int status) implements Event {}

    private record PumpEnded() implements Event {}

    private record PumpFailed(Throwable cause) implements Event {}

    @FunctionalInterface
    private interface Pump {
        void run() throws IOException, InterruptedException;
    }

    private final Command command;
    private final TaskContext task;
    private final ProcessFamily family;
    private final LineCutter printed;
    private final ErrorReader errors;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final BlockingQueue<Block> toFeed = new LinkedBlockingQueue<>();
    private final BlockingQueue<byte[]> toPrintInto = new LinkedBlockingQueue<>();
    private final Deque<byte[]> toWriteInto = new ArrayDeque<>();
    private final List<Thread> pumps = new ArrayList<>();
    private String input;
    private byte[] writing = new byte[BLOCK_BYTES];
    private int written;
    private int pumpsEnded;
    private boolean exited;

    private Script(Command command, TaskContext task, String input, ProcessFamily family, Consumer<Bytes> onLine) {
        this.command = command;
        this.task = task;
        this.input = input;
        this.family = family;
        this.printed = new LineCutter(command.manners().carriageReturnEndsLine(), onLine);
        this.errors = new ErrorReader(task, command.manners().reportPrefix());
    }

    /**
     * Starts the command in the task's directory. Every run must end in {@link #finish} or {@link #kill}.
     *
     * @param input what it will read, for messages
     * @param onLine is lent each line that it prints, during calls to this script
     */
    public static Script start(Command command, TaskContext task, String input, Consumer<Bytes> onLine) {
        try {
            Path directory = task.directory();
            new Diagnosis(command, directory).checkLineEnds();
            Script script = new Script(command, task, input, ProcessFamily.start(command, directory), onLine);
            script.startPumps();
            return script;
        } catch (IOException | QuernException e) {
            throw TaskAbort.of(
                    new TaskFailure(Blame.NODE, command.subject() + " cannot be started. " + e.getMessage(), "", null));
        }
    }

    private void startPumps() {
        for (int i = 0; i < BLOCKS_PER_PIPE; i++) {
            toPrintInto.add(new byte[BLOCK_BYTES]);
            toWriteInto.add(new byte[BLOCK_BYTES]);
        }
        pump("input", this::feed);
        pump("output", this::collect);
        pump("errors", () -> errors.readAll(family.script().getErrorStream()));
        pump("exit", () -> events.add(new Exited(family.script().waitFor())));
    }

    private void pump(String pipe, Pump pump) {
        pumps.add(Thread.ofPlatform().daemon().name(command.role() + "-" + pipe).start(() -> {
            try {
                pump.run();
                events.add(new PumpEnded());
            } catch (Throwable e) {
                events.add(new PumpFailed(e));
            }
        }));
    }

    /** Changes what messages say that it reads. */
    public void describeInput(String description) {
        input = description;
    }

    public Script write(Bytes bytes) {
        byte[] source = bytes.array();
        int from = bytes.offset();
        int left = bytes.length();
        // The block is never left full, so a line's end always fits.
        while (left >= BLOCK_BYTES - written) {
            int part = BLOCK_BYTES - written;
            System.arraycopy(source, from, writing, written, part);
            from += part;
            left -= part;
            sendFullBlock();
        }
        System.arraycopy(source, from, writing, written, left);
        written += left;
        return this;
    }

    public void endLine() {
        writing[written++] = '\n';
        if (written == BLOCK_BYTES) {
            sendFullBlock();
        }
    }

    private void sendFullBlock() {
        toFeed.add(new Block(writing, BLOCK_BYTES));
        while (toWriteInto.isEmpty()) {
            awaitEvent();
        }
        writing = toWriteInto.pop();
        written = 0;
    }

    /** Ends its input, and takes the rest of its output. */
    public void finish() {
        toFeed.add(new Block(writing, written));
        toFeed.add(END);
        awaitEnd();
        printed.flush();
    }

    public void kill() {
        family.kill();
        pumps.forEach(Thread::interrupt);
    }

    private void awaitEnd() {
        while (pumpsEnded < pumps.size()) {
            awaitEvent();
        }
    }

    private void awaitEvent() {
        try {
            switch (exited ? events.poll(LINGER.toSeconds(), TimeUnit.SECONDS) : events.take()) {
                case Block block -> takeOutput(block);
                case Taken(Block block) -> toWriteInto.add(block.bytes());
                case Exited(int status) -> judgeExit(status);
                case PumpEnded _ -> pumpsEnded++;
                case PumpFailed(Error cause) -> throw cause;
                case PumpFailed(Throwable cause) -> throw TaskAbort.environment(QuernException.from(cause));
                case null ->
                    throw failure(
                            "has exited, but something that it started has left its session and keeps its pipes open.");
            }
        } catch (IOException | InterruptedException e) {
            throw TaskAbort.environment(e);
        }
    }

    private void takeOutput(Block block) {
        try {
            printed.cut(block.bytes(), block.length());
        } catch (RuntimeException e) {
            // The line being written is not the one at fault, and must not be named or skipped for this.
            throw TaskAbort.code(e);
        }
        toPrintInto.add(block.bytes());
        if (printed.unfinishedBytes() > MAX_LINE_BYTES) {
            throw failure("printed a line longer than " + Units.formatSize(MAX_LINE_BYTES) + ".");
        }
    }

    /** A script that exits 0 has succeeded, however little it has read. */
    private void judgeExit(int status) throws IOException {
        exited = true;
        family.dismiss();
        if (command.manners().anyStatusSucceeds() ? Diagnosis.meansNotRun(status) : status != 0) {
            toFeed.add(END);
            awaitEnd();
            throw TaskAbort.of(new Diagnosis(command, task.directory()).explain(status, input, errors.tail()));
        }
    }

    private TaskAbort failure(String predicate) {
        return TaskAbort.of(new TaskFailure(
                Blame.CODE, command.subject() + " " + predicate + " It was reading " + input + ".", "", null));
    }

    private void feed() throws InterruptedException {
        boolean reading = true;
        OutputStream pipe = family.script().getOutputStream();
        for (Block block = toFeed.take(); block.length() > 0; block = toFeed.take()) {
            Block next = block;
            reading = reading && survives(() -> pipe.write(next.bytes(), 0, next.length()));
            task.keepAlive();
            events.add(new Taken(block));
        }
        var _ = survives(pipe::close);
    }

    /** A pipe breaks when the script stops reading, which is its own affair. */
    private static boolean survives(Pump write) throws InterruptedException {
        try {
            write.run();
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private void collect() throws IOException, InterruptedException {
        InputStream pipe = family.script().getInputStream();
        for (int count = 0; count >= 0; ) {
            byte[] bytes = toPrintInto.take();
            int length = 0;
            while (length < bytes.length && (count = pipe.read(bytes, length, bytes.length - length)) >= 0) {
                length += count;
                task.keepAlive();
            }
            events.add(new Block(bytes, length));
        }
    }
}
