package quern.bench.workload;

import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import quern.bench.input.Data;
import quern.bench.measure.Summary;
import quern.bench.measure.Timing;
import quern.bench.measure.Verdicts;
import quern.bench.system.DuckDb;
import quern.bench.system.Engine;
import quern.bench.system.MapReduce;
import quern.bench.system.Storage;

/** Holds contests: runs the job on each system in turn, and compares their times and outputs. */
final class Referee {
    private static final String SCRATCH = "/contest";
    private static final String INPUT = SCRATCH + "/input";
    private static final String WARM_UP = SCRATCH + "/warm-up";

    record Outcome(Timing timing, Summary output) {}

    private record Entry(Peer peer, List<String> job, Data data, long size) {}

    /** Two ways for Quern to do a job meet the same result of each peer. */
    private final Map<Entry, Outcome> peerOutcomes = new HashMap<>();

    void hold(String name, Contest contest, Context context) throws IOException {
        Outcome quern = measure(context.systems().quern(), contest, context);
        context.report().add(name, "quern", quern.timing(), quern.output(), "");
        Map<Peer, Outcome> outcomes = new EnumMap<>(Peer.class);
        Optional<Timing> bestSpark = Optional.empty();
        for (Peer peer : entrants(contest, context)) {
            Context terms = peer.isSpark() && bestSpark.isPresent() ? context.unlessOutrunBy(bestSpark.get()) : context;
            Outcome outcome = outcomeOf(peer, contest, terms);
            quern.output().requireSame(outcome.output(), "Against " + peer + ", Quern's output");
            outcomes.put(peer, outcome);
            if (peer.isSpark()
                    && bestSpark
                            .map(best -> outcome.timing().median() < best.median())
                            .orElse(true)) {
                bestSpark = Optional.of(outcome.timing());
            }
        }
        for (Map.Entry<Peer, Outcome> entry : outcomes.entrySet()) {
            Timing timing = entry.getValue().timing();
            double target = bestSpark.equals(Optional.of(timing)) ? contest.target() : 0;
            context.report()
                    .add(
                            name,
                            entry.getKey().toString(),
                            timing,
                            entry.getValue().output(),
                            Verdicts.faster(quern.timing(), timing, target));
        }
    }

    private static List<Peer> entrants(Contest contest, Context context) {
        return context.peers().stream()
                .sorted()
                .flatMap(peer -> peer == Peer.SPARK
                        ? Stream.of(contest.firstSpark(), Peer.SPARK_RDD, Peer.SPARK_SQL)
                        : Stream.of(peer))
                .filter(contest.able()::contains)
                .distinct()
                .toList();
    }

    private Outcome outcomeOf(Peer peer, Contest contest, Context context) throws IOException {
        Entry entry = new Entry(peer, contest.job().peerWords(), contest.data(), contest.size());
        Outcome outcome = peerOutcomes.get(entry);
        if (outcome == null) {
            outcome = measure(peer, contest, context);
            peerOutcomes.put(entry, outcome);
        }
        return outcome;
    }

    private static Outcome measure(Peer peer, Contest contest, Context context) throws IOException {
        return switch (peer) {
            case SPARK_RDD -> measure(context.systems().spark().through("rdd"), contest, context);
            case SPARK_SQL -> measure(context.systems().spark().through("sql"), contest, context);
            case HADOOP -> {
                // Idle YARN daemons use the processor, so they live no longer than they must.
                try (MapReduce hadoop = new MapReduce(context.systems().hdfs(false))) {
                    yield measure(hadoop, contest, context);
                }
            }
            case DUCKDB -> {
                try (DuckDb duckDb = new DuckDb(context.workspace())) {
                    yield measure(duckDb, contest, context);
                }
            }
            case SPARK, HDFS, NONE -> throw new IllegalArgumentException(peer + " is in no contest");
        };
    }

    static Outcome measure(Engine engine, Contest contest, Context context) throws IOException {
        Storage storage = engine.storage();
        List<Path> replicas = storage.load(context.inputs().file(contest.data(), contest.size()), INPUT);
        if (engine.warmsUp()) {
            storage.load(context.warmUpFor(contest.data(), contest.size()), WARM_UP);
            engine.run(contest.job(), WARM_UP, output(0));
        }
        PageCache.fill(replicas);
        Timing timing =
                context.repeats().measure(run -> Timing.secondsOf(() -> engine.run(contest.job(), INPUT, output(run))));
        Summary output = contest.summarizer().summarize(out -> storage.read(output(timing.runs()), out));
        storage.remove(SCRATCH);
        return new Outcome(timing, output);
    }

    private static String output(int run) {
        return SCRATCH + "/output-" + run;
    }
}
