// Shows the page that the address names, and keeps it fresh.
//
// A page is made from its query and a context. It has a `section`, a `title()`, a `view()`, and a `load()` that
// returns how many milliseconds to wait before loading again, or nothing if the page cannot change.
import { ApiError, get } from './api.js';
import { clusterPage } from './cluster-page.js';
import { h, render } from './dom.js';
import { filesPage } from './files-page.js';
import { jobPage } from './job-page.js';
import { jobsPage } from './jobs-page.js';
import { code, empty } from './widgets.js';

const PAGES = new Map([['/jobs', jobsPage], ['/job', jobPage], ['/files', filesPage]]);
const SECTIONS = { Cluster: '#/', Jobs: '#/jobs', Files: '#/files' };
const RETRY_MILLIS = 2000;
const OVERDUE_MILLIS = 5000;

const main = document.querySelector('main');
let session;
let visit;

async function open() {
  const [path, query] = location.hash.slice(1).split('?');
  const current = (visit = { loaded: false });
  current.page = (PAGES.get(path) ?? clusterPage)(new URLSearchParams(query), {
    redraw: () => current === visit && draw(),
    mayWrite: () => session.scope === 'write',
  });
  draw();

  while (current === visit) {
    const pause = await load(current);
    if (current === visit) draw();
    if (!pause) return;
    await new Promise((resume) => setTimeout(resume, pause));
    // A hidden tab gets no frames, so it asks the master nothing.
    await new Promise(requestAnimationFrame);
  }
}

async function load(current) {
  // A master rides out an election or a restart before it answers, and until then the page is out of date.
  const overdue = setTimeout(() => {
    current.isOverdue = current.loaded;
    draw();
  }, OVERDUE_MILLIS);
  try {
    session ??= await get('/session');
    const pause = await current.page.load();
    Object.assign(current, { loaded: true, problem: null });
    return pause;
  } catch (problem) {
    current.problem = problem;
    return problem.status === 401 ? null : RETRY_MILLIS;
  } finally {
    clearTimeout(overdue);
    current.isOverdue = false;
  }
}

function draw() {
  const { page, loaded, problem, isOverdue } = visit;
  document.title = `${loaded ? page.title() : page.section} · Quern`;
  render(document.getElementById('masthead'), masthead(page.section));
  render(main,
    problem && h('p', { class: 'notice bad', role: 'alert', key: 'problem' }, explain(problem)),
    isOverdue && !problem && h('p', { class: 'notice warn', role: 'status' }, 'Waiting for the master…'),
    loaded ? h('div', { class: 'page', key: location.hash }, page.view()) : !problem && empty('Loading…'));
}

function explain(problem) {
  if (problem.status === 401) return ['You are signed out. Run ', code('quern web'), ' for a new link.'];
  return problem instanceof ApiError ? problem.message : `The master does not answer (${problem.message}). Trying again…`;
}

const masthead = (section) => [
  h('a', { class: 'brand', href: '#/' }, h('img', { src: '/console/quern.svg', alt: '' }), 'Quern'),
  h('nav', { 'aria-label': 'Sections' },
    Object.entries(SECTIONS).map(([label, href]) =>
      h('a', { href, 'aria-current': label === section && 'page' }, label))),
  session?.scope === 'read' && h('span', { class: 'badge quiet', id: 'read-only' }, 'read-only'),
];

addEventListener('hashchange', () => {
  open();
  main.focus({ preventScroll: true });
});
open();
