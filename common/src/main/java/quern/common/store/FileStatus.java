package quern.common.store;

/** A file or directory. A directory has no size and no replicas. */
public record FileStatus(String path, boolean directory, long size, int replicas, long modifiedMillis) {}
