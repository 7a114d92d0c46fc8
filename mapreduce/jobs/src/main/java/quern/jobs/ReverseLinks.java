package quern.jobs;

import quern.api.Args;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Plan;
import quern.api.Row;

/** From lines of {@code source<TAB>target}, lists each target's distinct sources in order. */
public final class ReverseLinks implements Job {
    @Override
    public Plan plan(Args args) {
        Row row = new Row();
        return Plan.read(Input.lines(args.inputs()))
                .mapToPairs(Codec.BYTES, Codec.BYTES, (line, out) -> {
                    int tab = line.indexOf('\t');
                    if (tab >= 0) {
                        out.emit(line.slice(tab + 1), line.slice(0, tab));
                    } else if (!line.isEmpty()) {
                        out.context().counter("reverselinks.lines-without-tab").increment();
                    }
                })
                .distinctValues()
                .reduce((target, sources, out) ->
                        out.emit(row.clear().add("target", target).addAll("sources", sources, ' ')))
                .write(Output.text(args.output()));
    }
}
