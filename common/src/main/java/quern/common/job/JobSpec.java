package quern.common.job;

import java.util.List;

/**
 * A job as the master sees it: data, with none of its code.
 *
 * @param stages each after those that it reads; the last one writes the output
 * @param fingerprint identifies the plan, so that a runner can tell that planning again gave the same one
 */
public record JobSpec(
        String name, Program program, List<StageSpec> stages, String fingerprint, String output, JobOptions options) {}
