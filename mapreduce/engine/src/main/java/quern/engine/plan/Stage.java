package quern.engine.plan;

import java.util.List;
import java.util.Map;
import quern.api.Broadcast;
import quern.api.Graph;
import quern.common.job.StageSpec;
import quern.engine.output.OutputPlan;

/**
 * One stage with its functions: the steps from a source to a sink, with no shuffle between them.
 *
 * @param sides for a reduce, the stages that feed each of its one or two shuffles
 * @param broadcasts the stage that makes each broadcast that this one reads
 * @param readsTables whether any of its records come from a table, through however many shuffles
 */
public record Stage(
        StageSpec spec,
        Sink sink,
        List<List<Integer>> sides,
        Map<Broadcast<?>, Integer> broadcasts,
        boolean readsTables) {
    /** Where a stage's records go. Its steps are found by following the graph back from here. */
    public sealed interface Sink {}

    /** {@code samples} are the stages whose keys decide a partitioning by range. */
    public record ToShuffle<K, V>(Graph.Feed<K, V> feed, Graph.Shuffle<K, V> shuffle, List<Integer> samples)
            implements Sink {}

    public record ToSample<K, V>(Graph.Feed<K, V> feed, Graph.Shuffle<K, V> shuffle) implements Sink {}

    public record ToBroadcast<T>(Broadcast<T> broadcast) implements Sink {}

    public record ToFiles<T>(Graph.Node<T> from, OutputPlan<T> output) implements Sink {}
}
