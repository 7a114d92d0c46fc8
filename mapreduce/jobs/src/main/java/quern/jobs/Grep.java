package quern.jobs;

import quern.api.Args;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Plan;

/** Keeps the lines that match a regular expression, in input order. */
public final class Grep implements Job {
    @Override
    public Plan plan(Args args) {
        return Plan.read(Input.linesMatching(args.param("pattern"), args.inputs()))
                .write(Output.text(args.output()));
    }
}
