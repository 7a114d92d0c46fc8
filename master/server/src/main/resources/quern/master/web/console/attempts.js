// A job's attempts: fetching them, and working out what is typical of them. Times count from the job's submission.
import { get } from './api.js';
import * as format from './format.js';
import { largest, median, sum } from './numbers.js';

/** Two things that the master did in one step may be stamped this far apart. */
const SAME_MOMENT_MILLIS = 50;

/** A first wave that is later than this is not just waiting for its runners. */
const MAX_WARM_UP_MILLIS = 10_000;

/** Returns a function that gives all the attempts, fetching only what has changed since its last call. */
export function follow(job) {
  const flatten = ({ id, work, failure, startMillis, millis, kind, node, locality, backup, state }) => ({
    serial: id.serial, stage: id.stage, task: id.task, kind, node, locality, backup, state, millis,
    start: startMillis - job.submittedMillis,
    end: startMillis - job.submittedMillis + millis,
    waited: work?.waitedMillis ?? 0,
    worked: millis - (work?.waitedMillis ?? 0),
    bytes: work?.inputBytes ?? 0,
    spills: work?.spills ?? 0,
    reason: failure?.message,
    outcome: state, expected: 0, original: null,
  });
  let ended = [];
  let cursor;

  return async () => {
    let news;
    do {
      news = await get(`/jobs/${job.id}/attempts`, { cursor });
      if (news.fromStart) ended = [];
      ended.push(...news.ended.map(flatten));
      cursor = news.cursor;
    } while (news.more);
    return ended.concat(news.running.map(flatten)).sort((a, b) => a.start - b.start);
  };
}

export const hasEnded = (job) => job.state !== 'waiting' && job.state !== 'running';

export const taskName = (job, attempt) => `${format.name(job.stages[attempt.stage].name)} task ${attempt.task}`;

/**
 * Sums up each stage. It also gives each attempt the time that it was `expected` to work, the `original` that it is a
 * backup of, and an `outcome`: its state, but for a killed one `overtaken`, `interrupted` or, if no work
 * was lost or the job ended, `stopped`.
 */
export function analyse(job, attempts) {
  const byStage = Map.groupBy(attempts, (attempt) => attempt.stage);
  const stages = job.stages.map((stage, index) => analyseStage(job, stage, byStage.get(index) ?? []));
  const byNode = Map.groupBy(attempts, (attempt) => attempt.node);
  return { job, attempts, stages, byNode, warmUp: allowForWarmUp(byNode) };
}

function analyseStage(job, stage, attempts) {
  const succeeded = attempts.filter((attempt) => attempt.state === 'succeeded');
  const typicalMillis = median(succeeded, (attempt) => attempt.worked);
  const typicalBytes = median(succeeded, (attempt) => attempt.bytes);
  const taskBytes = new Float64Array(stage.tasks);
  const byTask = [];
  for (const attempt of attempts) {
    taskBytes[attempt.task] = Math.max(taskBytes[attempt.task], attempt.bytes);
    (byTask[attempt.task] ??= []).push(attempt);
  }

  for (const attempt of attempts) {
    const rivals = byTask[attempt.task];
    attempt.expected = typicalMillis * Math.max(1, taskBytes[attempt.task] / Math.max(1, typicalBytes));
    if (attempt.state === 'killed') attempt.outcome = whyKilled(job, attempt, rivals);
    if (attempt.backup) attempt.original = rivals.findLast((rival) => !rival.backup && rival.start <= attempt.start);
  }

  return {
    ...stage, attempts, succeeded, typicalMillis, typicalBytes, taskBytes,
    isReduce: attempts[0]?.kind === 'reduce',
    redone: succeeded.filter((attempt) => byTask[attempt.task].some((rival) => rival.start > attempt.end)),
    longest: largest(attempts, (attempt) => attempt.worked),
    workedMillis: sum(attempts, (attempt) => attempt.worked),
    spanMillis: attempts.length && largest(attempts, (attempt) => attempt.end).end - attempts[0].start,
  };
}

function whyKilled(job, attempt, rivals) {
  const endedWith = (end) => Math.abs(end - attempt.end) <= SAME_MOMENT_MILLIS;
  if (rivals.some((rival) => rival.state === 'succeeded' && endedWith(rival.end))) return 'overtaken';
  const onlyWaited = attempt.kind === 'reduce' && attempt.worked === 0;
  return onlyWaited || (hasEnded(job) && endedWith(job.millis)) ? 'stopped' : 'interrupted';
}

/** A node's first attempts start its runner. What that typically costs is expected of them, and returned. */
function allowForWarmUp(byNode) {
  const cold = [...byNode.values()].flatMap((attempts) => {
    const warmAt = attempts.find((attempt) => attempt.state === 'succeeded')?.end ?? Infinity;
    return attempts.filter((attempt) => attempt.start < warmAt && attempt.expected > 0);
  });
  const extra = Math.min(MAX_WARM_UP_MILLIS, Math.max(0, median(cold, (attempt) => attempt.worked - attempt.expected)));
  cold.forEach((attempt) => (attempt.expected += extra));
  return extra + median(cold.filter((attempt) => attempt.kind === 'map'), (attempt) => attempt.waited);
}
