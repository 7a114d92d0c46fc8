// Answers "why is my job slow?". Each rule returns its findings, with a guess at their `cost` in time to rank them by.
import { taskName } from './attempts.js';
import * as format from './format.js';
import { largest, median, sum } from './numbers.js';

const SKEW_RATIO = 3;
const STRAGGLER_RATIO = 3;
const SLOW_NODE_RATIO = 2;
const MIN_ATTEMPTS_TO_JUDGE = 3;
const MIN_LOCAL_SHARE = 0.7;
const MANY_WAVES = 3;

const RULES = [waiting, failures, interruptions, skew, slowNodes, stragglers, locality, spills, warmUp];

export function diagnose(analysis) {
  const noticeable = Math.max(1000, analysis.job.millis / 20);
  const slow = findSlowNodes(analysis, noticeable);
  const findings = RULES.flatMap((rule) => rule({ ...analysis, noticeable, slow })).sort((a, b) => b.cost - a.cost);
  return findings.length > 0 ? findings : healthy(analysis);
}

const excess = (attempt) => attempt.worked - attempt.expected;
const isTimed = (attempt) => attempt.expected > 0 && ['succeeded', 'running', 'overtaken'].includes(attempt.outcome);

function waiting({ job, attempts, noticeable }) {
  if (job.waitingFor) {
    return [{ kind: 'waiting', cost: Infinity, title: 'Waiting', text: `No task runs. It waits for ${job.waitingFor}.` }];
  }
  let idle = 0;
  let busyUntil = 0;
  for (const attempt of attempts) {
    idle += Math.max(0, attempt.start - busyUntil);
    busyUntil = Math.max(busyUntil, attempt.end);
  }
  return idle < noticeable ? [] : [{
    kind: 'waiting', cost: idle, title: `Waited for ${format.duration(idle)}`,
    text: 'None of its tasks ran for that long. Other jobs held the slots, or nodes or the master were away.',
  }];
}

function failures({ job, attempts }) {
  const failed = attempts.filter((attempt) => attempt.state === 'failed');
  if (failed.length === 0) return [];
  const cost = sum(failed, (attempt) => attempt.millis);
  const last = failed.at(-1);
  const where = failed.length > 1 && failed.every(({ node }) => node === last.node) ? `, all on node ${last.node}` : '';
  return [{
    kind: 'retries', tone: 'bad', cost, attempt: last, title: `${format.count(failed.length, 'attempt')} failed${where}`,
    text: `${format.duration(cost)} of work was lost. From ${taskName(job, last)}: ${last.reason}`,
  }];
}

function interruptions({ attempts, stages }) {
  const interrupted = attempts.filter((attempt) => attempt.outcome === 'interrupted');
  const redone = stages.flatMap((stage) => stage.redone);
  const lost = [...interrupted, ...redone];
  if (lost.length === 0) return [];
  const worst = largest(interrupted, (attempt) => attempt.worked);
  const again = redone.length > 0
    && `${format.count(redone.length, 'finished task')} had to run again, beginning with one from node ${redone[0].node}.`;
  return [{
    kind: 'lost-work', tone: 'bad', attempt: worst ?? redone[0], cost: sum(lost, (attempt) => attempt.worked),
    title: worst ? `${format.count(interrupted.length, 'attempt')} interrupted` : 'Output was lost',
    text: [worst?.reason, again].filter(Boolean).join(' '),
  }];
}

function skew({ job, stages, noticeable }) {
  return stages.flatMap((stage) => {
    const attempt = largest(stage.attempts, (each) => each.bytes);
    if (stage.succeeded.length === 0 || attempt.bytes <= SKEW_RATIO * stage.typicalBytes) return [];
    const cost = attempt.worked - stage.typicalMillis;
    const advice = stage.isReduce
      ? 'A few keys probably have most of the values: combine them in the maps, or split those keys.'
      : 'A compressed or whole file is read by one task: store it as several files.';
    return cost < noticeable ? [] : [{
      kind: 'skew', cost, attempt, title: `Skew in ${format.name(stage.name)}`,
      text: `Task ${attempt.task} got ${format.bytes(attempt.bytes)} and worked for ${format.duration(attempt.worked)};`
        + ` a typical one got ${format.bytes(stage.typicalBytes)}. ${advice}`,
    }];
  });
}

function findSlowNodes({ byNode }, noticeable) {
  return [...byNode].flatMap(([node, all]) => {
    const timed = all.filter(isTimed);
    const ratio = median(timed, (attempt) => attempt.worked / attempt.expected);
    const cost = sum(timed, excess);
    const isSlow = timed.length >= MIN_ATTEMPTS_TO_JUDGE && ratio >= SLOW_NODE_RATIO && cost >= noticeable;
    return isSlow ? [{ node, ratio, cost, timed }] : [];
  });
}

function slowNodes({ slow }) {
  const worst = largest(slow, (each) => each.cost);
  if (!worst) return [];
  const others = slow.length > 1 ? ` The same goes for ${format.count(slow.length - 1, 'other node')}.` : '';
  return [{
    kind: 'slow-node', cost: worst.cost, attempt: largest(worst.timed, excess), title: `Node ${worst.node} is slow`,
    text: `Its tasks take ${format.ratio(worst.ratio)} as long as the same work elsewhere.${others}`
      + ' Check its disks and its load.',
  }];
}

function stragglers({ job, attempts, slow, noticeable }) {
  const excused = new Set(slow.map((each) => each.node));
  const late = attempts.filter((attempt) =>
    attempt.worked >= STRAGGLER_RATIO * attempt.expected && excess(attempt) >= noticeable
    && isTimed(attempt) && !excused.has(attempt.node));
  const attempt = largest(late, excess);
  if (!attempt) return [];
  const sequel = { overtaken: 'A backup overtook it.', running: 'It is still running.' }[attempt.outcome];
  return [{
    kind: 'stragglers', cost: excess(attempt), attempt, title: format.count(late.length, 'straggler'),
    text: `On node ${attempt.node}, ${taskName(job, attempt)} took ${format.duration(attempt.worked)} where`
      + ` ${format.duration(attempt.expected)} is usual for its input. ${sequel ?? 'Its log may say why.'}`,
  }];
}

function locality({ job, attempts }) {
  const { node = 0, rack = 0, remote = 0 } = job.locality;
  const maps = node + rack + remote;
  if (rack + remote < MIN_ATTEMPTS_TO_JUDGE || node / maps >= MIN_LOCAL_SHARE) return [];
  const distant = attempts.filter((attempt) => attempt.kind === 'map' && attempt.locality !== 'node');
  return [{
    kind: 'locality', cost: sum(distant.filter(isTimed), excess), title: 'Poor locality',
    text: `${format.percent(1 - node / maps)} of the maps read their input over the network.`
      + ' More replicas of it, or a rebalance, give more nodes a copy.',
  }];
}

function spills({ job, attempts }) {
  const spilled = attempts.filter((attempt) => attempt.spills > 0);
  const attempt = largest(spilled, (each) => each.spills);
  return !attempt ? [] : [{
    kind: 'spills', cost: 0, attempt, title: `${format.count(spilled.length, 'task')} spilled to disk`,
    text: `The most was ${format.count(attempt.spills, 'spill')}, by ${taskName(job, attempt)}.`
      + ` More task-memory or ${attempt.kind === 'map' ? 'a smaller --split-size' : 'more --reducers'} would spare that.`,
  }];
}

function warmUp({ warmUp: cost, noticeable }) {
  return cost < 2 * noticeable ? [] : [{
    kind: 'warm-up', cost, title: 'Cold runners',
    text: `The first tasks on each node took ${format.duration(cost)} longer, starting the job's code.`
      + ' The next job with the same code finds it warm.',
  }];
}

function healthy({ stages }) {
  const stage = largest(stages, (each) => each.workedMillis);
  if (!stage?.succeeded.length) return [];
  const atOnce = Math.max(1, Math.round(stage.workedMillis / Math.max(1, stage.spanMillis)));
  return [{
    kind: 'healthy', tone: 'good', title: 'Nothing stands out',
    text: `Most of the work is in ${format.name(stage.name)}: ${format.count(stage.tasks, 'task')} of about`
      + ` ${format.duration(stage.typicalMillis)}, ${format.number(atOnce)} at a time.`
      + (stage.tasks >= MANY_WAVES * atOnce ? ' More slots would shorten it.' : ''),
  }];
}
