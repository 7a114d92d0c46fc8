/**
 * Sorted runs of keys and values: spills, and the partitions of a map's output.
 *
 * <pre>
 * run    = block*
 * block  = int32 length | int32 CRC32C | record+          (little-endian)
 * record = varint shared columns | varint key length | varint value length | the rest of key and value
 * </pre>
 *
 * A record leaves out the {@link quern.engine.run.Cursor columns} that it shares with the one before it, unless it starts a
 * block. No run outlives its node's process.
 */
package quern.engine.run;
