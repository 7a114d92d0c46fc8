package quern.common.store;

import java.util.List;
import quern.common.cluster.NodeRef;

/** A chunk, where it starts in its file, and the nodes that hold it, the likeliest to answer first. */
public record LocatedChunk(Chunk chunk, long offset, List<NodeRef> nodes) {}
