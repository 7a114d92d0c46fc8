import { get, links } from './api.js';
import { h } from './dom.js';
import * as format from './format.js';
import { badge, code, empty, hint, meter, pager, table } from './widgets.js';

const REFRESH_MILLIS = 1000;
const PAGE_SIZE = 50;

const COLUMNS = [
  ['Job', (job) => [
    h('a', { href: links.job(job.id) }, format.name(job.name)),
    h('div', { class: 'hint' }, job.waitingFor ? `Waiting for ${job.waitingFor}` : `to ${format.name(job.output)}`),
  ], 'grow'],
  ['Id', (job) => hint(code(job.id)), 'wide'],
  ['State', (job) => badge(job.state)],
  ['Progress', (job) => meter('Progress', job.fraction, job.state), 'wide'],
  ['Submitted', (job) => hint(format.time(job.submittedMillis)), 'wide'],
  ['Time', (job) => format.duration(job.millis), 'number'],
];

export function jobsPage(query) {
  const from = Number(query.get('from')) || 0;
  let page;

  async function load() {
    page = await get('/jobs', { from, count: PAGE_SIZE });
    return REFRESH_MILLIS;
  }

  function view() {
    const end = from + page.jobs.length;
    return [
      h('h1', null, 'Jobs'),
      h('section', { class: 'card', id: 'jobs' },
        page.total === 0
          ? empty('No job has run yet. Try ', code('quern run wordcount IN OUT'), '.')
          : table(page.jobs, (job) => job.id, COLUMNS)),
      pager(`${format.number(from + 1)}–${format.number(end)} of ${format.number(page.total)}`,
        ['Newer', from > 0 && links.jobs(Math.max(0, from - PAGE_SIZE))],
        ['Older', end < page.total && links.jobs(end)]),
    ];
  }

  return { section: 'Jobs', title: () => 'Jobs', load, view };
}
