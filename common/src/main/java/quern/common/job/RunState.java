package quern.common.job;

/** The state of a job or an attempt. */
public enum RunState {
    WAITING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    KILLED;

    public boolean ended() {
        return this != WAITING && this != RUNNING;
    }
}
