/**
 * Authenticated calls over TCP: a typed request, a typed reply, and an optional raw payload with each.
 *
 * <p>A bulk transfer is a window of calls, so one mechanism gives it a progress deadline and lets a slow receiver slow
 * its sender. {@link quern.common.rpc.Handshake} and {@link quern.common.rpc.Frame} give the bytes on the wire.
 */
package quern.common.rpc;
