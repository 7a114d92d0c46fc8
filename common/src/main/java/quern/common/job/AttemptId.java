package quern.common.job;

/** One run of one task. The serial is unique within the job, across restarts of the master too. */
public record AttemptId(String job, int stage, int task, long serial) {
    /** Safe as a file name. */
    @Override
    public String toString() {
        return job + "-" + stage + "-" + task + "-" + Long.toHexString(serial);
    }
}
