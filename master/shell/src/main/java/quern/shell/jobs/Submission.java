package quern.shell.jobs;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a command wants run, before {@link JobFlags} adds how.
 *
 * @param name what lists of jobs call it
 * @param jars the job's class path, empty if its class is Quern's own
 */
public record Submission(
        String name,
        String className,
        List<Path> jars,
        List<String> inputs,
        String output,
        Map<String, String> params) {}
