package quern.shell.cli;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jline.utils.Signals;

/** Turns Ctrl-C into an interrupt, so that a command can undo what it began. A second one ends the process. */
public final class Interrupts {
    private final Thread thread;
    private final AtomicBoolean pressed = new AtomicBoolean();

    private Interrupts(Thread thread) {
        this.thread = thread;
    }

    /** From now on Ctrl-C goes to the calling thread, and counts as the first. */
    public static void deliverHere() {
        var _ = Thread.interrupted();
        Signals.register("INT", new Interrupts(Thread.currentThread())::press);
    }

    private void press() {
        if (pressed.getAndSet(true)) {
            System.exit(Cli.FAILED);
        }
        thread.interrupt();
    }
}
