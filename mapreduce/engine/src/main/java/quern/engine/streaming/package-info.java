/** Jobs whose mapper, combiner and reducer are programs that read and print lines. */
package quern.engine.streaming;
