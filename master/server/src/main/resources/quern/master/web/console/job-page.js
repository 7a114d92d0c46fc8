import { get, links, post } from './api.js';
import { attemptPanel, failureDetail } from './attempt-panel.js';
import { analyse, follow, hasEnded } from './attempts.js';
import { h } from './dom.js';
import { diagnose } from './findings.js';
import * as format from './format.js';
import { counters, findingsCard, notableAttempts, partitions, stagesCard } from './job-cards.js';
import { sum } from './numbers.js';
import { Timeline } from './timeline.js';
import { badge, card, code, facts, hint } from './widgets.js';

const REFRESH_MILLIS = 1000;
const AT_ONCE_MILLIS = 1;

/** A larger job's status is shown while its attempts are still on their way. */
const MAX_TASKS_TO_AWAIT = 5000;

/** A job with more attempts than this is drawn less often, which keeps the page free for its user. */
const ATTEMPTS_PER_REFRESH = 40_000;

export function jobPage(query, { redraw, mayWrite }) {
  const address = `/jobs/${encodeURIComponent(query.get('id'))}`;
  const panel = attemptPanel(address, redraw);
  const culprit = attemptPanel(address, redraw);
  const timeline = new Timeline(select, redraw);
  let fetchAttempts;
  let job;
  let analysis;
  let findings;
  let notable;
  let nodes = new Map();
  let cancelProblem;

  async function load() {
    // The status comes first: if it says that the job has ended, the attempts that follow are the last.
    const status = await get(address);
    if (!fetchAttempts) {
      fetchAttempts = follow(status);
      if (sum(status.stages, (stage) => stage.done) > MAX_TASKS_TO_AWAIT) {
        job = status;
        analysis = analyse(status, []);
        return AT_ONCE_MILLIS;
      }
    }
    const attempts = (await fetchAttempts()).filter((attempt) => attempt.stage < status.stages.length);
    const next = analyse(status, attempts);
    if (next.byNode.size !== analysis?.byNode.size) {
      nodes = new Map((await get('/cluster')).status.nodes.map((node) => [node.id, node]));
    }

    job = status;
    analysis = next;
    findings = diagnose(analysis);
    notable = notableAttempts(analysis, reveal);
    timeline.update(analysis, nodes);
    panel.refresh(attempts);
    if (job.failure?.attempt) culprit.show(attempts.find(({ serial }) => serial === job.failure.attempt.serial));
    return hasEnded(job) ? null : REFRESH_MILLIS * Math.max(1, attempts.length / ATTEMPTS_PER_REFRESH);
  }

  function select(attempt) {
    timeline.highlight(attempt);
    panel.show(attempt);
    redraw();
  }

  function reveal(attempt) {
    select(attempt);
    document.getElementById('attempt').focus();
  }

  async function cancel() {
    cancelProblem = await post(`${address}/kill`).then(() => null, (problem) => problem.message);
    redraw();
  }

  const cancelButton = () => [
    h('button', { class: 'button danger', id: 'cancel', onclick: () => document.querySelector('dialog').showModal() },
      'Cancel job'),
    h('dialog', { 'aria-labelledby': 'question' },
      h('h2', { id: 'question' }, 'Cancel job ', job.id, '?'),
      h('p', null, 'Its tasks stop, and it leaves no output.'),
      h('form', { method: 'dialog' },
        h('button', { class: 'button', autofocus: true }, 'Let it run'),
        h('button', { class: 'button danger', id: 'confirm', onclick: cancel }, 'Cancel job'))),
  ];

  const view = () => [
    h('div', { class: 'headline', key: 'headline' },
      h('h1', null, format.name(job.name)),
      h('span', { id: 'state', role: 'status' }, badge(job.state)),
      !hasEnded(job) && mayWrite() && cancelButton()),
    cancelProblem && h('p', { class: 'notice bad', role: 'alert' }, cancelProblem),
    summary(job),
    job.failure &&
      card('failure', 'Why it failed', job.failure.node && hint('On node ', code(job.failure.node)),
        h('div', { class: 'body' }, failureDetail(job.failure.cause), culprit.log())),
    h('div', { class: 'columns', key: 'why' }, findingsCard(job, findings, reveal), stagesCard(analysis)),
    analysis.attempts.length > 0 && timeline.view(panel.view(job, () => select(null))),
    h('div', { class: 'columns', key: 'detail' },
      h('div', { class: 'stack' }, partitions(analysis), notable),
      counters(job)),
  ];

  return { section: 'Jobs', title: () => `${format.name(job.name)} (${job.state})`, load, view };
}

function summary(job) {
  const output = format.name(job.output);
  return facts(
    ['Id', code(job.id)],
    ['Submitted', format.time(job.submittedMillis)],
    ['Time', format.duration(job.millis)],
    ['Read', format.bytes(job.counters['input.bytes'] ?? 0)],
    ['Shuffled', format.bytes(job.counters['shuffle.bytes'] ?? 0)],
    ['Wrote', format.bytes(job.counters['output.bytes'] ?? 0)],
    ['Output', job.state === 'succeeded' ? h('a', { href: links.files(job.output) }, output) : output]);
}
