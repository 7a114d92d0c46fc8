package quern.bench.workload;

import java.io.IOException;
import java.nio.file.Path;
import quern.bench.input.Kind;
import quern.bench.measure.Digest;
import quern.bench.measure.Report;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.system.QuernCluster;

/** What TLS costs: {@code put} and sort on a cluster as it starts, and then on one that demands TLS on loopback. */
final class Encryption {
    private Encryption() {}

    static void run(Context context) throws IOException {
        Path file = context.inputs().file(Kind.RECORDS, context.size());
        Digest content = Digest.of(file);
        Contest sort = Contests.sort(context);

        QuernCluster plain = context.systems().quern();
        Timing plainPut = Transfers.checkedPut(plain, file, content, context);
        Referee.Outcome plainSort = Referee.measure(plain, sort, context);

        QuernCluster encrypted = context.systems().quernWithTls();
        Timing put = Transfers.checkedPut(encrypted, file, content, context);
        Referee.Outcome sorted = Referee.measure(encrypted, sort, context);

        Report report = context.report();
        report.add("tls: put", "plain", plainPut, content, "");
        report.add("tls: put", "tls", put, content, Verdicts.within(put, plainPut, 0));
        report.add("tls: sort", "plain", plainSort.timing(), plainSort.output(), "");
        report.add(
                "tls: sort",
                "tls",
                sorted.timing(),
                sorted.output(),
                Verdicts.within(sorted.timing(), plainSort.timing(), 0));
    }
}
