package quern.common.job;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to plan a job, in the client and again in each runner.
 *
 * @param className implements the API's {@code Job}
 * @param jars the class path, empty for a built-in job
 * @param files what each task finds in its directory
 */
public record Program(
        String className,
        List<String> inputs,
        String output,
        Map<String, String> params,
        String encoding,
        @Nullable String outputFormat,
        @Nullable String compression,
        List<Shipped> jars,
        List<Shipped> files) {

    /** A local file that travels with the job. It is stored, and cached on nodes, under its SHA-256. */
    public record Shipped(String name, String sha256) {}
}
