// The timeline of a job's attempts, and how pointer and keyboard work it.
import { taskName } from './attempts.js';
import { h, render } from './dom.js';
import * as format from './format.js';
import { largest } from './numbers.js';
import { Layout, pack } from './timeline-layout.js';
import { KINDS, paint } from './timeline-paint.js';
import { card, hint } from './widgets.js';

const MIN_DRAG_PIXELS = 6;
const MIN_SPAN_MILLIS = 10;
const MIN_NODES_TO_FILTER = 12;
const HELP = 'Arrow keys select an attempt. Drag, or press + and -, to zoom.';

export class Timeline {
  #plot = document.createElement('div');
  #canvas = document.createElement('canvas');
  #onSelect;
  #redrawPage;
  #analysis;
  #rows;
  #layout;
  #filter = '';
  /** The span of time in sight, or null for all of the job. */
  #zoom = null;
  #selected;
  #hovered;
  #drag;

  constructor(onSelect, redrawPage) {
    this.#onSelect = onSelect;
    this.#redrawPage = redrawPage;
    Object.assign(this.#plot, {
      className: 'plot', tabIndex: 0, role: 'application', ariaLabel: `Timeline. ${HELP}`,
      onkeydown: (event) => this.#press(event),
      onpointerdown: (event) => this.#beginDrag(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#endDrag(event),
      onpointerleave: () => this.#leave(),
      // The style sheet starts a transition when the colour scheme changes.
      ontransitionend: () => this.#paint(),
    });
    new ResizeObserver(() => {
      if (this.#plot.clientWidth !== this.#layout?.width) requestAnimationFrame(() => this.#paint());
    }).observe(this.#plot);
  }

  update(analysis, nodes) {
    this.#analysis = analysis;
    this.#rows = pack(analysis.byNode, nodes);
    this.#paint();
  }

  highlight(attempt) {
    this.#selected = attempt;
    if (attempt && this.#zoom && (attempt.end < this.#zoom.from || attempt.start > this.#zoom.to)) this.#zoomBy(1);
    this.#decorate();
  }

  view(panel) {
    const button = (label, text, onclick) => h('button', { class: 'button', 'aria-label': label, onclick }, text);
    const oninput = (event) => {
      this.#filter = event.target.value.trim();
      this.#paint();
    };
    const key = (kind, label) => h('li', null, h('i', { class: `key-${kind}`, vars: { key: `var(--${kind})` } }), label);

    return card('timeline', ['Timeline', hint(format.count(this.#analysis.attempts.length, 'attempt'))],
      h('div', { class: 'tools' },
        this.#rows.length >= MIN_NODES_TO_FILTER &&
          h('input', { type: 'search', placeholder: 'Node, host or rack', 'aria-label': 'Filter nodes', oninput }),
        this.#zoom && h('button', { class: 'button', key: 'all', onclick: () => this.#show(null) }, 'Show all'),
        button('Zoom out', '−', () => this.#zoomBy(2)),
        button('Zoom in', '+', () => this.#zoomBy(0.5))),
      this.#plot,
      h('ul', { class: 'legend', title: HELP },
        Object.entries({ ...KINDS, waiting: 'Waiting', backup: 'Backup' }).map((entry) => key(...entry))),
      panel);
  }

  get #jobMillis() {
    const { job, attempts } = this.#analysis;
    return Math.max(MIN_SPAN_MILLIS, job.millis, attempts.at(-1)?.end ?? 0);
  }

  #paint() {
    if (this.#plot.clientWidth === 0) return;
    const { from, to } = this.#zoom ?? { from: 0, to: this.#jobMillis };
    const rows = this.#rows.filter(({ id, rack, address }) => `${id} ${address} ${rack}`.includes(this.#filter));
    this.#layout = new Layout(rows, from, to, this.#plot.clientWidth);
    paint(this.#canvas, this.#layout);
    this.#decorate();
  }

  /** What lies over the canvas, so that pointing repaints nothing. */
  #decorate() {
    const layout = this.#layout;
    if (!layout) return;
    const box = (name, bar) => {
      if (!bar) return null;
      const x = Math.max(layout.left, bar.x);
      const width = Math.min(layout.right, bar.x + bar.width) - x;
      return width > 0 && h('div', { class: name, key: name, vars: { x, y: bar.y, width, height: bar.height } });
    };
    const drag = this.#drag;
    render(this.#plot, this.#canvas,
      box('selected', layout.barOf(this.#selected)),
      drag && box('range', {
        x: Math.min(drag.from, drag.to), y: layout.top,
        width: Math.abs(drag.to - drag.from), height: layout.height - layout.top,
      }),
      this.#hovered && this.#tooltip(this.#hovered));
  }

  #tooltip({ attempt, x, y }) {
    return h('div', { class: x > this.#layout.width / 2 ? 'tooltip left' : 'tooltip', key: 'tooltip', vars: { x, y } },
      h('strong', null, taskName(this.#analysis.job, attempt), attempt.backup && ' (backup)'),
      `${attempt.outcome} on node ${attempt.node}, ${format.duration(attempt.millis)}`);
  }

  #show(zoom) {
    this.#zoom = zoom;
    this.#paint();
    this.#redrawPage();
  }

  /** Keeps the selected attempt in the middle, if there is one. */
  #zoomBy(factor) {
    const { from, to } = this.#layout;
    const span = Math.max(MIN_SPAN_MILLIS, (to - from) * factor);
    const middle = this.#selected ? (this.#selected.start + this.#selected.end) / 2 : (from + to) / 2;
    const start = Math.max(0, Math.min(this.#jobMillis - span, middle - span / 2));
    this.#show(span >= this.#jobMillis ? null : { from: start, to: start + span });
  }

  #beginDrag(event) {
    if (event.button === 0) this.#drag = { from: event.offsetX, to: event.offsetX };
  }

  #move({ offsetX: x, offsetY: y }) {
    if (this.#drag) this.#drag.to = x;
    const attempt = !this.#drag && this.#layout?.attemptAt(x, y);
    this.#hovered = attempt && { attempt, x, y };
    this.#decorate();
  }

  #endDrag({ offsetX: x, offsetY: y }) {
    const drag = this.#drag;
    this.#drag = null;
    if (!drag) return;
    if (Math.abs(x - drag.from) < MIN_DRAG_PIXELS) {
      this.#onSelect(this.#layout.attemptAt(x, y));
    } else {
      const from = Math.max(0, this.#layout.millis(Math.min(x, drag.from)));
      this.#show({ from, to: Math.max(from + MIN_SPAN_MILLIS, this.#layout.millis(Math.max(x, drag.from))) });
    }
  }

  #leave() {
    this.#drag = this.#hovered = null;
    this.#decorate();
  }

  #press(event) {
    const action = {
      ArrowLeft: () => this.#step(0, -1),
      ArrowRight: () => this.#step(0, 1),
      ArrowUp: () => this.#step(-1, 0),
      ArrowDown: () => this.#step(1, 0),
      Escape: () => this.#onSelect(null),
      '+': () => this.#zoomBy(0.5),
      '-': () => this.#zoomBy(2),
      0: () => this.#show(null),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  /** Moves along a node's attempts, or to the attempt of a neighbouring node that started nearest in time. */
  #step(down, along) {
    const { rows } = this.#layout;
    const place = this.#selected && this.#layout.find(this.#selected);
    if (!place) return this.#onSelect(rows[0]?.attempts[0]);
    const next = along
      ? place.row.attempts[place.index + along]
      : largest(rows[rows.indexOf(place.row) + down]?.attempts ?? [],
          (attempt) => -Math.abs(attempt.start - this.#selected.start));
    if (next) this.#onSelect(next);
  }
}
