/**
 * Sorted runs of keys and values: spills, and the partitions of a map's output.
 *
 * <pre>
 * run    = block*
 * block  = int32 length | int32 CRC32C | record+          (little-endian)
 * record = varint (key length + 1) | varint value length | key | value
 * </pre>
 *
 * A first varint of 0 stands for the key of the record before it in the block. No run outlives its node's process.
 */
package quern.engine.run;
