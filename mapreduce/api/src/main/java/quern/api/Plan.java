package quern.api;

/**
 * A whole job, from {@link #read} to {@link Records#write}.
 */
public final class Plan {
    private final Graph.Write<?> graph;

    Plan(Graph.Write<?> graph) {
        this.graph = graph;
    }

    public static <T> Records<T> read(Input<T> input) {
        return new Records<>(new Graph.Read<>(input));
    }

    /** The plan as the engine reads it. */
    public Graph.Write<?> graph() {
        return graph;
    }
}
