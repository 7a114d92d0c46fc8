package quern.engine.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import quern.api.Broadcast;
import quern.api.Codec;
import quern.api.Graph;
import quern.api.Input;
import quern.api.InputFormat;
import quern.api.Plan;
import quern.api.TableFormat;
import quern.common.job.Program;
import quern.common.job.StageSpec;
import quern.common.job.StageSpec.Splitting;
import quern.engine.input.LineMatcher;
import quern.engine.output.OutputPlan;

/** Cuts a plan into stages at its shuffles and broadcasts. What several steps read is planned once. */
final class StagePlanner {
    private static final int MAX_STAGES = 1000;

    /** One way of shuffling a feed. Plans are deep, so it holds no part of one that compares by value. */
    private record Shuffled(Codec<?> keys, Codec<?> values, Graph.Layout<?> layout, List<Integer> samples) {}

    private final List<Stage> stages = new ArrayList<>();
    private final IdentityHashMap<Graph.Feed<?, ?>, Map<Shuffled, Integer>> feedStages = new IdentityHashMap<>();
    private final IdentityHashMap<Graph.Feed<?, ?>, Map<Codec<?>, Integer>> sampleStages = new IdentityHashMap<>();
    private final Map<Broadcast<?>, Integer> broadcastStages = new HashMap<>();
    private int depth;

    private StagePlanner() {}

    static PlannedJob plan(Plan plan, Program program) {
        StagePlanner planner = new StagePlanner();
        planner.add(plan.graph().from(), toFiles(plan.graph(), program));
        return new PlannedJob(List.copyOf(planner.stages), plan.graph().output().path());
    }

    private static <T> Stage.Sink toFiles(Graph.Write<T> write, Program program) {
        return new Stage.ToFiles<>(write.from(), OutputPlan.of(write.output(), program));
    }

    /** Plans the stage that ends in this node and sink, after all those that it needs, and returns its number. */
    private int add(Graph.Node<?> last, Stage.Sink sink) {
        if (++depth + stages.size() > MAX_STAGES) {
            throw new IllegalArgumentException("The plan has more than " + MAX_STAGES + " stages.");
        }
        Map<Broadcast<?>, Integer> broadcasts = new LinkedHashMap<>();
        Graph.Node<?> source = sourceOf(last, broadcasts);
        List<List<Integer>> sides = switch (source) {
            case Graph.Reduced<?, ?, ?> reduced -> stagesFeeding(List.of(reduced.from()));
            case Graph.Folded<?> folded -> stagesFeeding(List.of(folded.from()));
            case Graph.Joined<?, ?, ?, ?> joined -> stagesFeeding(List.of(joined.left(), joined.right()));
            default -> List.of();
        };
        Set<Integer> awaited = new LinkedHashSet<>(broadcasts.values());
        if (sink instanceof Stage.ToShuffle<?, ?> shuffled) {
            awaited.addAll(shuffled.samples());
        }
        StageSpec spec = new StageSpec(
                nameOf(source, sink),
                source instanceof Graph.Read<?> read ? read.input().paths() : List.of(),
                source instanceof Graph.Read<?> read ? splitting(read.input().format(), sink) : Splitting.ORDERED,
                sides.stream().flatMap(List::stream).distinct().toList(),
                List.copyOf(awaited),
                kindOf(sink),
                sink instanceof Stage.ToShuffle<?, ?> shuffled
                        ? shuffled.shuffle().layout().partitions()
                        : 0);
        boolean readsTables =
                (source instanceof Graph.Read<?> read && read.input().format() instanceof TableFormat)
                        || spec.shuffles().stream()
                                .anyMatch(feeding -> stages.get(feeding).readsTables());
        stages.add(new Stage(spec, sink, sides, broadcasts, readsTables));
        depth--;
        return stages.size() - 1;
    }

    private Graph.Node<?> sourceOf(Graph.Node<?> last, Map<Broadcast<?>, Integer> broadcasts) {
        Graph.Node<?> node = last;
        while (true) {
            if (node instanceof Graph.Mapped<?, ?> mapped) {
                node = mapped.from();
            } else if (node instanceof Graph.Using<?> using) {
                Broadcast<?> broadcast = using.broadcast();
                broadcasts.put(
                        broadcast,
                        once(broadcastStages, broadcast, broadcast.from(), new Stage.ToBroadcast<>(broadcast)));
                node = using.from();
            } else {
                return node;
            }
        }
    }

    /** Shuffles that meet in one reduce must be cut at the same keys, so they share their samples. */
    private List<List<Integer>> stagesFeeding(List<Graph.Shuffle<?, ?>> shuffles) {
        List<Integer> samples = new ArrayList<>();
        for (Graph.Shuffle<?, ?> shuffle : shuffles) {
            if (shuffle.layout().partitioner() == Graph.Spread.RANGE) {
                samples.addAll(stagesSampling(shuffle));
            }
        }
        List<List<Integer>> sides = new ArrayList<>();
        shuffles.forEach(shuffle -> sides.add(stagesFeeding(shuffle, samples)));
        return sides;
    }

    private <K, V> List<Integer> stagesSampling(Graph.Shuffle<K, V> shuffle) {
        List<Integer> numbers = new ArrayList<>();
        for (Graph.Feed<K, V> feed : shuffle.feeds()) {
            Map<Codec<?>, Integer> planned = sampleStages.computeIfAbsent(feed, _ -> new HashMap<>());
            numbers.add(once(planned, shuffle.keys(), lastNodeOf(feed), new Stage.ToSample<>(feed, shuffle)));
        }
        return numbers;
    }

    private <K, V> List<Integer> stagesFeeding(Graph.Shuffle<K, V> shuffle, List<Integer> samples) {
        Shuffled way = new Shuffled(shuffle.keys(), shuffle.values(), shuffle.layout(), samples);
        List<Integer> numbers = new ArrayList<>();
        for (Graph.Feed<K, V> feed : shuffle.feeds()) {
            Map<Shuffled, Integer> planned = feedStages.computeIfAbsent(feed, _ -> new HashMap<>());
            numbers.add(once(planned, way, lastNodeOf(feed), new Stage.ToShuffle<>(feed, shuffle, samples)));
        }
        return numbers;
    }

    private <K> int once(Map<K, Integer> planned, K key, Graph.Node<?> last, Stage.Sink sink) {
        Integer number = planned.get(key);
        if (number == null) {
            number = add(last, sink);
            planned.put(key, number);
        }
        return number;
    }

    private static Graph.Node<?> lastNodeOf(Graph.Feed<?, ?> feed) {
        return switch (feed) {
            case Graph.PairFeed<?, ?, ?> pairs -> pairs.from();
            case Graph.FoldFeed<?, ?> fold -> fold.from();
            case Graph.CombinedFeed<?, ?> combined -> lastNodeOf(combined.from());
        };
    }

    private static String nameOf(Graph.Node<?> source, Stage.Sink sink) {
        if (sink instanceof Stage.ToSample) {
            return "sample";
        }
        if (source instanceof Graph.Read<?> read) {
            return read.input().format() instanceof TableFormat.Survey ? "survey" : "map";
        }
        return "reduce";
    }

    private static Splitting splitting(InputFormat<?> format, Stage.Sink sink) {
        if (format instanceof Input.MatchingLines matching) {
            var _ = new LineMatcher(matching.regex());
        }
        if (!format.splittable()) {
            return Splitting.WHOLE_FILES;
        }
        return switch (sink) {
            case Stage.ToSample<?, ?> _ -> Splitting.SAMPLED;
            // A table's rows must be cut where its survey was.
            case Stage.ToShuffle<?, ?> _ when format instanceof TableFormat -> Splitting.ORDERED;
            case Stage.ToShuffle<?, ?> shuffled when shuffled.feed() instanceof Graph.FoldFeed -> Splitting.COMBINED;
            default -> Splitting.ORDERED;
        };
    }

    private static StageSpec.Sink kindOf(Stage.Sink sink) {
        return switch (sink) {
            case Stage.ToShuffle<?, ?> _ -> StageSpec.Sink.SHUFFLE;
            case Stage.ToSample<?, ?> _, Stage.ToBroadcast<?> _ -> StageSpec.Sink.BROADCAST;
            case Stage.ToFiles<?> _ -> StageSpec.Sink.FILES;
        };
    }
}
