// Where each attempt lies in the timeline: a row for each node, and in it a lane for each attempt that ran at once.
import * as format from './format.js';
import { sum } from './numbers.js';

const AXIS_HEIGHT = 28;
const MAX_LANE_HEIGHT = 20;
const MAX_HEIGHT = 640;

/** Half a lane above and below each row's lanes. */
const PADDING_LANES = 1;

/** Gives the rows, by rack. Each has its attempts in the order of their starts, and their `lanes` in step. */
export function pack(byNode, nodes) {
  const rows = [...byNode].map(([id, attempts]) => {
    const freeAt = [];
    const lanes = attempts.map((attempt) => {
      const free = freeAt.findIndex((end) => end <= attempt.start);
      const lane = free < 0 ? freeAt.length : free;
      freeAt[lane] = attempt.state === 'running' ? Infinity : attempt.end;
      return lane;
    });
    const { rack = '', address = '' } = nodes.get(id) ?? {};
    return { id, rack, address, attempts, lanes, laneCount: freeAt.length };
  });
  return rows.sort((a, b) => format.byName(a.rack, b.rack) || format.byName(a.address, b.address));
}

/** Fits rows and a span of time into a width. However many nodes there are, all are in sight. */
export class Layout {
  constructor(rows, from, to, width) {
    Object.assign(this, { from, to, width });
    this.left = width < 600 ? 104 : 148;
    this.right = width - 20;
    this.top = AXIS_HEIGHT;
    this.laneHeight = Math.min(MAX_LANE_HEIGHT, MAX_HEIGHT / sum(rows, (row) => row.laneCount + PADDING_LANES));

    this.height = AXIS_HEIGHT;
    this.rows = rows.map((row) => {
      const placed = { ...row, top: this.height, height: (row.laneCount + PADDING_LANES) * this.laneHeight };
      this.height += placed.height;
      return placed;
    });
    this.byNode = new Map(this.rows.map((row) => [row.id, row]));
  }

  x(millis) {
    return this.left + ((millis - this.from) / (this.to - this.from)) * (this.right - this.left);
  }

  millis(x) {
    return this.from + ((x - this.left) / (this.right - this.left)) * (this.to - this.from);
  }

  /** The bar of a row's attempt. Bars with room to spare keep a gap from their neighbours. */
  bar(row, index) {
    const { start, end } = row.attempts[index];
    const x = Math.round(this.x(start));
    const width = Math.round(this.x(end)) - x;
    const gap = this.laneHeight >= 6 ? 2 : 0;
    const y = row.top + (row.lanes[index] + PADDING_LANES / 2) * this.laneHeight + gap / 2;
    return { x, y, width: Math.max(1, width > 4 ? width - 1 : width), height: Math.max(1, this.laneHeight - gap) };
  }

  /** The row and the index in it, unless the attempt's node is not shown. */
  find({ node, serial }) {
    const row = this.byNode.get(node);
    const index = row?.attempts.findIndex((attempt) => attempt.serial === serial);
    return index >= 0 ? { row, index } : null;
  }

  barOf(attempt) {
    const place = attempt && this.find(attempt);
    return place && this.bar(place.row, place.index);
  }

  /** The attempt under a point, or within a few pixels of it. */
  attemptAt(x, y) {
    const row = x >= this.left && this.rows.find(({ top, height }) => y >= top && y < top + height);
    let nearest = null;
    let least = 4;
    for (let index = 0; row && index < row.attempts.length; index++) {
      const bar = this.bar(row, index);
      const distance = Math.max(bar.x - x, x - bar.x - bar.width, bar.y - y, y - bar.y - bar.height);
      if (distance < least) [nearest, least] = [row.attempts[index], distance];
    }
    return nearest;
  }
}
