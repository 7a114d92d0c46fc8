/** Runs a user's program over lines: its pipes, its standard error, its end, and the end of all that it started. */
package quern.engine.streaming.script;
