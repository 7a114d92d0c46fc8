package quern.common.job;

import quern.common.store.LocatedFile;

/**
 * Bytes of one input file. A task owns the records that start in them, and reads on to finish the last.
 *
 * @param fileIndex the file's number among the job's inputs
 * @param file lists at least its first chunk, for a header, and those that hold the range and the byte on either side
 */
public record InputRange(int fileIndex, LocatedFile file, long offset, long length) {}
