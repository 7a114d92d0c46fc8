package quern.jobs;

import quern.api.Args;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Plan;

/** Sorts lines in byte order, across the parts. */
public final class Sort implements Job {
    @Override
    public Plan plan(Args args) {
        return Plan.read(Input.lines(args.inputs())).sort(Codec.BYTES).write(Output.text(args.output()));
    }
}
