package quern.shell.cli;

/** Ends a command with a status of its own choosing, and no message. */
public final class Exit extends RuntimeException {
    private final int status;

    public Exit(int status) {
        this.status = status;
    }

    int status() {
        return status;
    }
}
