// Draws the timeline on a canvas, since a job can have far more attempts than a page can have elements.
import * as format from './format.js';

const TICK_MILLIS = [1, 2, 5, 10, 20, 50, 100, 200, 500]
  .concat([1, 2, 5, 10, 15, 30].flatMap((step) => [step * 1000, step * 60_000]))
  .concat([1, 2, 6, 12, 24].map((step) => step * 3_600_000))
  .sort((a, b) => a - b);
const MIN_TICK_PIXELS = 84;
const MIN_LABEL_PIXELS = 13;
const MAX_BACKUP_LINKS = 50;

/** The kinds of bar, with their names in the legend. Each is a CSS colour, and later ones are drawn on top. */
export const KINDS = {
  node: 'Map, local input', rack: 'Map, from its rack', remote: 'Map, from afar', reduce: 'Reduce',
  stopped: 'Stopped', failed: 'Failed or interrupted',
};

function kindOf({ outcome, kind, locality }) {
  if (outcome === 'failed' || outcome === 'interrupted') return 'failed';
  if (outcome === 'overtaken' || outcome === 'stopped') return 'stopped';
  return kind === 'map' ? locality : 'reduce';
}

export function paint(canvas, layout) {
  canvas.width = layout.width * devicePixelRatio;
  canvas.height = Math.ceil(layout.height) * devicePixelRatio;
  const pen = canvas.getContext('2d');
  const style = getComputedStyle(canvas);
  const theme = (name) => style.getPropertyValue(`--${name}`);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = 'middle';

  paintAxis(pen, theme, layout);
  paintLabels(pen, theme, layout);
  pen.beginPath();
  pen.rect(layout.left - 6, 0, layout.right - layout.left + 12, layout.height);
  pen.clip();
  paintAttempts(pen, theme, layout);
}

function paintAxis(pen, theme, layout) {
  const least = layout.millis(layout.left + MIN_TICK_PIXELS) - layout.from;
  const day = TICK_MILLIS.at(-1);
  const step = TICK_MILLIS.find((millis) => millis >= least) ?? Math.ceil(least / day) * day;
  pen.font = `11px ${theme('sans')}`;
  pen.textAlign = 'center';
  for (let millis = Math.ceil(layout.from / step) * step; millis <= layout.to; millis += step) {
    const x = Math.round(layout.x(millis));
    pen.fillStyle = theme('line');
    pen.fillRect(x, layout.top - 4, 1, layout.height);
    pen.fillStyle = theme('hint');
    pen.fillText(millis === 0 ? '0' : step < 1000 ? `${millis / 1000} s` : format.duration(millis), x, 13);
  }
}

/** Names each node if there is room, and otherwise as many racks as fit. */
function paintLabels(pen, theme, { rows, left, width }) {
  const label = (text, y, colour, font) => {
    pen.fillStyle = theme(colour);
    pen.font = font;
    let shown = format.name(text);
    while (pen.measureText(shown).width > left - 26) shown = `${shown.slice(0, -2)}…`;
    pen.fillText(shown, 16, y);
  };
  const rule = (y) => {
    pen.fillStyle = theme('line');
    pen.fillRect(0, Math.round(y), width, 1);
  };
  pen.textAlign = 'left';
  const namesFit = rows.every((row) => row.height >= MIN_LABEL_PIXELS);
  let freeFrom = 0;

  rows.forEach((row, i) => {
    if (namesFit) {
      const twoLines = row.height >= 2.5 * MIN_LABEL_PIXELS;
      const middle = row.top + row.height / 2;
      rule(row.top);
      label(row.id, twoLines ? middle - 6 : middle + 1, 'ink', `12px ${theme('mono')}`);
      if (twoLines) label(row.rack, middle + 9, 'hint', `11px ${theme('sans')}`);
    } else if (row.rack !== rows[i - 1]?.rack && row.top >= freeFrom) {
      rule(row.top);
      label(row.rack, row.top + 8, 'hint', `11px ${theme('sans')}`);
      freeFrom = row.top + MIN_LABEL_PIXELS;
    }
  });
}

function paintAttempts(pen, theme, layout) {
  const bars = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, []]));
  const backups = [];
  for (const row of layout.rows) {
    row.attempts.forEach((attempt, index) => {
      if (attempt.end < layout.from || attempt.start > layout.to) return;
      const bar = layout.bar(row, index);
      bar.waitWidth = Math.min(bar.width, Math.round(layout.x(attempt.start + attempt.waited)) - bar.x);
      bars[kindOf(attempt)].push(bar);
      if (attempt.backup) backups.push({ bar, original: attempt.original });
    });
  }

  for (const [kind, ofKind] of Object.entries(bars)) {
    pen.fillStyle = theme(kind);
    pen.globalAlpha = 0.25;
    ofKind.forEach(({ x, y, height, waitWidth }) => waitWidth > 0 && pen.fillRect(x, y, waitWidth, height));
    pen.globalAlpha = 1;
    ofKind.forEach(({ x, y, width, height, waitWidth }) => pen.fillRect(x + waitWidth, y, width - waitWidth, height));
  }

  const radius = layout.laneHeight >= 12 ? 6 : 4.5;
  if (backups.length <= MAX_BACKUP_LINKS) {
    backups.forEach(({ bar, original }) => paintLink(pen, theme('ink'), bar, layout.barOf(original)));
  }
  backups.forEach(({ bar }) => paintDiamond(pen, theme, bar.x, middleOf(bar), radius));
  bars.failed.forEach((bar) => paintCross(pen, theme, bar.x + bar.width, middleOf(bar), radius));
}

const middleOf = (bar) => bar.y + bar.height / 2;

function paintLink(pen, colour, backup, original) {
  if (!original) return;
  pen.strokeStyle = colour;
  pen.setLineDash([3, 3]);
  pen.stroke(new Path2D(`M${backup.x} ${middleOf(backup)} V${middleOf(original)}`));
  pen.setLineDash([]);
}

function paintDiamond(pen, theme, x, y, r) {
  const diamond = new Path2D(`M${x - r} ${y} l${r} ${-r} l${r} ${r} l${-r} ${r} z`);
  pen.fillStyle = theme('ink');
  pen.strokeStyle = theme('surface');
  pen.fill(diamond);
  pen.stroke(diamond);
}

function paintCross(pen, theme, x, y, radius) {
  const disc = new Path2D();
  disc.arc(x, y, radius + 1.5, 0, 2 * Math.PI);
  pen.fillStyle = theme('failed');
  pen.strokeStyle = theme('surface');
  pen.lineWidth = 1.5;
  pen.fill(disc);
  pen.stroke(disc);

  const r = radius / 2;
  pen.stroke(new Path2D(`M${x - r} ${y - r} l${2 * r} ${2 * r} m0 ${-2 * r} l${-2 * r} ${2 * r}`));
}
