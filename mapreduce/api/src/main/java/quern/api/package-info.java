/**
 * What Quern jobs are written against. Start at {@link quern.api.Job}.
 *
 * <p>Records are borrowed: what a function is handed, {@link quern.api.Bytes} above all, is valid until the function
 * returns. What it emits is consumed before {@code emit} returns, so it may reuse one object.
 */
package quern.api;
