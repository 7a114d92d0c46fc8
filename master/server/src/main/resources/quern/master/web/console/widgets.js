import { h } from './dom.js';

const TONES = {
  live: 'good', leader: 'good', succeeded: 'good',
  running: 'busy',
  waiting: 'warn', draining: 'warn',
  dead: 'bad', failed: 'bad', interrupted: 'bad',
};

export const badge = (state) => h('span', { class: `badge ${TONES[state] ?? 'quiet'}` }, state);

/** `aside` goes at the right of the title. */
export const card = (id, title, aside, ...body) =>
  h('section', { class: 'card', id, key: id },
    h('header', null, h('h2', null, title), aside),
    body);

export const hint = (...text) => h('span', { class: 'hint' }, text);
export const empty = (...text) => h('p', { class: 'empty' }, text);
export const code = (text) => h('code', null, text);

/** Text as it was written. It can take the focus, so that a keyboard can scroll it. */
export const verbatim = (label, text) => h('pre', { tabindex: 0, role: 'group', 'aria-label': label }, text);

export const meter = (label, fraction, state) =>
  h('span', {
    class: `meter ${TONES[state] ?? 'quiet'}`,
    role: 'progressbar',
    'aria-label': label,
    'aria-valuenow': Math.floor(fraction * 100),
    vars: { fraction },
  });

/** Pairs of a label and a value. A falsy pair is left out. */
export const facts = (...pairs) =>
  h('dl', { class: 'facts' },
    pairs.filter(Boolean).map(([label, value]) =>
      h('div', { key: label }, h('dt', null, label), h('dd', null, value))));

/** A column is `[title, cell, classes]`. The classes are `number`, `grow`, and `wide` for wide screens only. */
export const table = (rows, keyOf, columns) =>
  h('div', { class: 'table' },
    h('table', null,
      h('thead', null,
        h('tr', null, columns.map(([title, , classes]) => h('th', { class: classes, scope: 'col' }, title)))),
      h('tbody', null,
        rows.map((row) =>
          h('tr', { key: keyOf(row) }, columns.map(([, cell, classes]) => h('td', { class: classes }, cell(row))))))));

/** Steps are pairs of a label and an address, which is falsy where the step leads nowhere. */
export const pager = (position, ...steps) =>
  steps.some(([, href]) => href) &&
  h('nav', { class: 'pager', 'aria-label': 'Pages' },
    hint(position),
    steps.map(([label, href]) => h('a', { class: 'button', href: href || null }, label)));
