package quern.client;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import quern.common.job.JobClient;
import quern.common.job.JobSpec;
import quern.common.job.Program;

/** A job that has been planned, and where the files that travel with it are. */
public record PreparedJob(JobSpec spec, Map<Program.Shipped, Path> shipped) {
    /** Returns the job's id. */
    public String submit(JobClient jobs) throws IOException {
        return jobs.submit(spec, shipped);
    }
}
