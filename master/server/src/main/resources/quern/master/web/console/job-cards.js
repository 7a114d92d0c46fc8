// The parts of the job page that keep no state.
import { hasEnded, taskName } from './attempts.js';
import { h } from './dom.js';
import * as format from './format.js';
import { largest, median } from './numbers.js';
import { badge, card, code, empty, hint, meter, table } from './widgets.js';

const FINDINGS_TITLE = 'Where the time goes';
const MAX_BARS = 96;
const MAX_CHARTS = 4;
const MAX_NOTABLE = 5;
const MAX_COUNTERS = 500;

export function findingsCard(job, findings, reveal) {
  if (!findings) return card('findings', FINDINGS_TITLE, null, empty('Reading its attempts…'));
  const item = ({ kind, tone = 'warn', title, text, attempt }) =>
    h('li', { class: tone, key: title, 'data-finding': kind },
      h('h3', null, title),
      attempt && h('button', { class: 'link', onclick: () => reveal(attempt) }, 'Show'),
      h('p', null, text));
  const notes = job.notes.map((text) => ({ kind: 'note', tone: 'quiet', title: 'Note', text }));
  const skipped = job.skipped.slice(0, 1).map(({ file, offset }) => ({
    kind: 'skipped', tone: 'quiet', title: `${format.count(job.skipped.length, 'bad record')} skipped`,
    text: `The first is in ${format.name(file)} at byte ${offset}.`,
  }));
  const all = [...findings, ...notes, ...skipped];
  return card('findings', FINDINGS_TITLE, null,
    all.length === 0 ? empty('No task has finished.') : h('ul', { class: 'findings' }, all.map(item)));
}

export function stagesCard({ job, stages }) {
  const stateOf = (stage) => (stage.done === stage.tasks ? 'succeeded' : hasEnded(job) ? job.state : 'running');
  return card('stages', 'Stages', null,
    stages.length === 0
      ? empty('It has not been planned.')
      : table(stages, (stage) => stage.name, [
          ['Stage', (stage) => [format.name(stage.name), meter('Progress', stage.fraction, stateOf(stage))], 'grow'],
          ['Done', (stage) => [format.number(stage.done), hint(` of ${format.number(stage.tasks)}`)], 'number'],
          ['Running', (stage) => format.number(stage.running), 'number wide'],
          ['Typical', (stage) => (stage.succeeded.length ? format.duration(stage.typicalMillis) : '–'), 'number wide'],
          ['Longest', (stage) => (stage.longest ? format.duration(stage.longest.worked) : '–'), 'number'],
        ]));
}

/** The stages with the heaviest partitions. Where a bar stands for several, it shows the largest. */
export function partitions({ stages }) {
  const charted = stages
    .filter((stage) => stage.isReduce)
    .map((stage) => ({ ...stage, peak: largest(stage.taskBytes, Number) }))
    .filter((stage) => stage.peak > 0)
    .sort((a, b) => b.peak - a.peak)
    .slice(0, MAX_CHARTS);
  return charted.length > 0 && card('partitions', 'Partition sizes', null, charted.map(partitionChart));
}

function partitionChart({ name, tasks, taskBytes, peak }) {
  const step = Math.ceil(tasks / MAX_BARS);
  const bars = Array.from({ length: Math.ceil(tasks / step) }, (_, i) => {
    const group = taskBytes.subarray(i * step, (i + 1) * step);
    const size = largest(group, Number);
    const title = `Partition ${i * step + group.indexOf(size)}: ${format.bytes(size)}`;
    return h('i', { title, vars: { fraction: size / peak } });
  });
  return h('figure', { class: 'body' },
    h('div', { class: 'bars' }, bars),
    h('figcaption', { class: 'hint' },
      `${format.name(name)}: ${format.count(tasks, 'partition')}, typically ${format.bytes(median(taskBytes, Number))}.`,
      ` The largest is number ${taskBytes.indexOf(peak)}, with ${format.bytes(peak)}.`));
}

/** The latest failures, and the attempts that worked longest. */
export function notableAttempts({ job, attempts }, reveal) {
  const failed = attempts.filter((attempt) => attempt.state === 'failed').slice(-MAX_NOTABLE);
  const threshold = new Float64Array(attempts.map((attempt) => attempt.worked)).sort().at(-MAX_NOTABLE) ?? 0;
  const longest = attempts.filter((attempt) => attempt.worked >= threshold).sort((a, b) => b.worked - a.worked);
  const rows = [...new Set([...failed, ...longest.slice(0, MAX_NOTABLE)])];
  return rows.length > 0 &&
    card('notable', failed.length ? 'Failed and longest attempts' : 'Longest attempts', null,
      table(rows, (attempt) => attempt.serial, [
        ['Task', (attempt) =>
          h('button', { class: 'link', onclick: () => reveal(attempt) }, taskName(job, attempt)), 'grow'],
        ['Node', (attempt) => code(attempt.node), 'wide'],
        ['State', (attempt) => badge(attempt.outcome)],
        ['Input', (attempt) => format.bytes(attempt.bytes), 'number wide'],
        ['Worked', (attempt) => format.duration(attempt.worked), 'number'],
      ]));
}

export function counters(job) {
  const all = Object.entries(job.counters);
  return card('counters', 'Counters',
    all.length > MAX_COUNTERS && hint(`The first ${MAX_COUNTERS} of ${format.number(all.length)}`),
    all.length === 0
      ? empty('Nothing has been counted.')
      : table(all.slice(0, MAX_COUNTERS), ([name]) => name, [
          ['Name', ([name]) => format.name(name), 'grow'],
          ['Value', ([, value]) => format.number(value), 'number'],
        ]));
}
