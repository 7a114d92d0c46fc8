package quern.master.scheduler;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.store.Chunk;
import quern.common.store.WriteProtocol;

/** What the scheduler needs of the files that jobs read and write. Changes join the current event's journal batch. */
public interface JobStore {
    /** An input as it was at submission. */
    record InputFile(String path, long size, int replicas, List<Chunk> chunks) {}

    /**
     * The files that a job holds.
     *
     * @param files every input, each once
     * @param matches for each path that was asked for, its files in name order, as indexes into {@code files}
     */
    record Pinned(List<InputFile> files, Map<String, List<Integer>> matches, List<InputFile> shipped) {}

    /**
     * Resolves a job's inputs and holds their chunks, and those of its shipped files, until {@link #release}.
     * Directories are read recursively, skipping names that start with {@code _} or {@code .}. Throws, having changed
     * nothing, if a path matches nothing, if the output holds an input, or if it exists and is not to be replaced.
     */
    Pinned pin(String job, List<String> paths, WriteProtocol.@Nullable Written shipped, String output, boolean force);

    /** What {@link #pin} returned, for a master that has restarted. */
    Pinned pinned(String job);

    /** The nodes that hold a good replica now. */
    List<NodeRef> holders(long chunk);

    /** Whether the node may be given tasks: not if it is being retired. */
    boolean takesWork(String node);

    /** Hears that a backup overtook the node's attempt. Every task that wrote through it would be as slow. */
    default void noteSlow(String node) {}

    /** Renames a task's files into the job's hidden output, over any of their names. Throws if the write has ended. */
    void commit(String job, WriteProtocol.Written written);

    /** Frees the files of an attempt that lost. */
    void discard(WriteProtocol.Written written);

    /** Empties the job's hidden output, for a last stage that starts over. */
    void clearOutput(String job);

    /** Adds {@code _SUCCESS} and renames the hidden output to its path. Throws if that is taken and not to be replaced. */
    void publish(String job, String output, boolean force);

    /** Lets go of everything that the job holds. */
    void release(String job);
}
