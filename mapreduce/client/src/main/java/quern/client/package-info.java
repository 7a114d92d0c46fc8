/**
 * Uses a cluster's files and runs its jobs from Java. Start at {@link quern.client.QuernClient}.
 *
 * <p>What goes wrong in the cluster is thrown as a {@link quern.common.error.QuernException}, whose message is fit to
 * show and whose code gives the kind. An {@link java.io.IOException} is about a local file or stream.
 */
package quern.client;
