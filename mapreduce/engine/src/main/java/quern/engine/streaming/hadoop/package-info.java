/** Hadoop Streaming's behaviour, set by its properties, on the same steps as {@code quern stream}. */
package quern.engine.streaming.hadoop;
