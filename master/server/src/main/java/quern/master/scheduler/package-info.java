/**
 * Runs jobs: turns their stages into tasks, hands those to workers, and commits one result for each.
 *
 * <p>{@link quern.master.scheduler.Scheduler} routes the requests. {@code Job}, {@code Stage}, {@code Task}, {@code
 * Attempt} and {@code Worker} hold the state. A handler changes that state and nothing more; {@code Dispatcher} then
 * works out what follows from it. {@code JobJournal} defines what survives a restart.
 */
package quern.master.scheduler;
