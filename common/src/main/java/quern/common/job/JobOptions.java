package quern.common.job;

/**
 * How to run a job. A number that is 0 is left to the cluster.
 *
 * @param force whether to replace an existing output, on success
 * @param backups whether slow tasks may be run twice
 * @param skipBadRecords how many records, over the whole job, its code may fail on
 * @param taskTimeoutMillis how long an attempt may make no progress
 */
public record JobOptions(
        int reducers,
        long splitBytes,
        int replicas,
        boolean force,
        boolean backups,
        int skipBadRecords,
        long taskTimeoutMillis) {
    public static final JobOptions DEFAULTS = new JobOptions(0, 0, 0, false, true, 0, 0);
}
