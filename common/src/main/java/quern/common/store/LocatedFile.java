package quern.common.store;

import java.util.List;

/** A file as it was when it was opened. A task's copy may list only the chunks around its range. */
public record LocatedFile(String path, long size, int replicas, List<LocatedChunk> chunks) {}
