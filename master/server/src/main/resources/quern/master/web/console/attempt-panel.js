import { get } from './api.js';
import { taskName } from './attempts.js';
import { h } from './dom.js';
import * as format from './format.js';
import { badge, code, facts, hint, verbatim } from './widgets.js';

const LOCALITIES = { node: 'Its own node', rack: 'Its rack', remote: 'Another rack' };

/** One attempt at a time, with its error and log. */
export function attemptPanel(jobAddress, redraw) {
  let attempt;
  let detail = {};
  let fetching = false;

  /** One request at a time, however fast the arrow keys move the selection. */
  async function fetchDetail() {
    if (fetching || !attempt) return;
    const { serial, state } = attempt;
    const address = `${jobAddress}/attempts/${serial}`;
    fetching = true;
    const fetched = await Promise.all([get(address), get(`${address}/log`)]).then(
      ([{ failure }, { log }]) => ({ failure, log }),
      (problem) => ({ log: problem.message }));
    fetching = false;

    if (serial === attempt?.serial) detail = fetched;
    if (serial !== attempt?.serial || state !== attempt.state) fetchDetail();
    redraw();
  }

  function show(next) {
    if (next?.serial !== attempt?.serial) detail = {};
    attempt = next;
    fetchDetail();
  }

  function refresh(attempts) {
    if (attempt?.state === 'running') show(attempts.find(({ serial }) => serial === attempt.serial));
  }

  function log() {
    if (!attempt) return null;
    if (!detail.log) return hint(detail.log === undefined ? 'Fetching its log…' : 'Its log is empty.');
    return [h('h4', null, 'Log'), verbatim('Log', detail.log)];
  }

  const view = (job, close) =>
    attempt &&
    h('div', { class: 'body', id: 'attempt', key: 'attempt', tabindex: -1 },
      h('div', { class: 'headline', 'aria-live': 'polite' },
        h('h3', null, `${attempt.backup ? 'Backup of ' : ''}${taskName(job, attempt)}`),
        badge(attempt.outcome),
        h('button', { class: 'button', onclick: close }, 'Close')),
      facts(
        ['Node', code(attempt.node)],
        ['Started after', format.duration(attempt.start)],
        ['Worked', format.duration(attempt.worked)],
        attempt.waited > 0 && ['Waited', format.duration(attempt.waited)],
        ['Input', format.bytes(attempt.bytes)],
        attempt.kind === 'map' && ['Read from', LOCALITIES[attempt.locality]],
        attempt.spills > 0 && ['Spills', format.number(attempt.spills)]),
      attempt.reason && failureDetail(detail.failure ?? { message: attempt.reason }),
      log());

  return { show, refresh, log, view };
}

export const failureDetail = ({ message, detail, record }) => [
  h('p', { class: 'cause' }, message),
  record &&
    h('p', null, `It was reading ${format.name(record.file)} at byte ${record.offset}: `, code(format.name(record.start))),
  detail?.trim() && !message.includes(detail.trim()) && verbatim('Error', detail),
];
