import { get } from './api.js';
import { h } from './dom.js';
import * as format from './format.js';
import { sum } from './numbers.js';
import { badge, card, code, empty, hint, meter, table } from './widgets.js';

const REFRESH_MILLIS = 2000;
const MAX_PIPS = 16;

/** In a larger cluster, racks start folded. */
const MAX_UNFOLDED_NODES = 100;

export function clusterPage(query, { redraw }) {
  const unfolded = new Map();
  let cluster;
  let nodes;
  let mixedVersions;

  async function load() {
    cluster = await get('/cluster');
    nodes = cluster.status.nodes
      .map((node) => ({ ...node, slots: cluster.slots[node.id], copying: cluster.repairs.copying[node.id] }))
      .sort((a, b) => format.byName(a.rack, b.rack) || format.byName(a.address, b.address));
    mixedVersions = new Set(nodes.map((node) => node.version).filter(Boolean)).size > 1;
    return REFRESH_MILLIS;
  }

  function rack(name, members) {
    const isOpen = unfolded.get(name) ?? nodes.length <= MAX_UNFOLDED_NODES;
    const troubled = members.filter(isTroubled).length;
    const ontoggle = (event) => {
      if (event.target.open === isOpen) return;
      unfolded.set(name, event.target.open);
      redraw();
    };
    return h('details', { class: 'rack', key: name, open: isOpen, ontoggle },
      h('summary', null,
        h('h2', null, format.name(name)),
        hint(format.count(members.length, 'node')),
        troubled > 0 && h('span', { class: 'badge bad' }, `${troubled} in trouble`)),
      isOpen && h('div', { class: 'nodes' }, members.map((node) => nodeCard(node, mixedVersions))));
  }

  const view = () => [
    h('h1', null, 'Cluster'),
    cluster.status.warnings.map((warning) => h('p', { class: 'notice warn' }, warning)),
    h('div', { class: 'tiles' }, tiles(nodes, cluster.status.chunks)),
    nodes.length === 0 && empty('No node has joined yet.'),
    [...Map.groupBy(nodes, (node) => node.rack)].map(([name, members]) => rack(name, members)),
    h('div', { class: 'columns', key: 'more' }, repairs(nodes, cluster), masters(cluster.status.masters)),
  ];

  return { section: 'Cluster', title: () => 'Cluster', load, view };
}

const isTroubled = (node) => node.state === 'dead' || node.dirs.some((dir) => dir.state === 'offline');

function tiles(nodes, chunks) {
  const live = nodes.filter((node) => node.state === 'live');
  const dead = nodes.filter((node) => node.state === 'dead').length;
  const disks = live.flatMap((node) => node.dirs);
  const online = disks.filter((dir) => dir.state === 'online');
  const slots = sum(nodes, (node) => node.slots?.total ?? 0);
  const busy = sum(nodes, (node) => node.slots?.busy ?? 0);
  const outOf = (part, whole) => [format.number(part), h('small', null, ` of ${format.number(whole)}`)];
  const tile = (id, label, value, [tone, note]) =>
    h('div', { class: 'card tile', id }, hint(label), h('strong', null, value), h('span', { class: tone }, note));

  return [
    tile('live-nodes', 'Live nodes', outOf(live.length, nodes.length),
      dead ? ['bad', `${format.number(dead)} dead`] : ['good', 'None dead']),
    tile('busy-slots', 'Busy slots', outOf(busy, slots), [null, meter('Busy slots', busy / (slots || 1), 'running')]),
    tile('chunks', 'Chunks', format.number(chunks.total), health(chunks)),
    tile('free-space', 'Free space', format.bytes(sum(online, (dir) => dir.free)),
      online.length < disks.length
        ? ['bad', `${format.count(disks.length - online.length, 'disk')} offline`]
        : ['hint', `On ${format.count(online.length, 'disk')}`]),
  ];
}

function health({ missing, underReplicated }) {
  const short = `${format.number(underReplicated)} short of replicas`;
  if (missing) return ['bad', `${format.number(missing)} missing, ${short}`];
  return underReplicated ? ['warn', short] : ['good', 'All fully replicated'];
}

function nodeCard(node, showVersion) {
  const line = (label, value) => h('div', { class: 'line' }, label, h('span', null, value));
  const disk = ({ path, state, free }) =>
    line(h('span', { class: 'hint path', title: path }, h('bdi', null, format.name(path))),
      state === 'online' ? `${format.bytes(free)} free` : h('span', { class: 'bad' }, state));

  return h('article', { class: `card node ${node.state}`, key: node.id, 'data-node': node.id },
    h('header', null, h('h3', null, code(node.id)), badge(node.state)),
    line(hint(node.address), showVersion && hint(node.version)),
    node.slots && line(slots(node.slots), `${node.slots.busy} of ${format.count(node.slots.total, 'slot')} busy`),
    node.dirs.map(disk));
}

const slots = ({ busy, total }) =>
  total > MAX_PIPS
    ? meter('Busy slots', busy / total, 'running')
    : h('span', { class: 'pips' }, Array.from({ length: total }, (_, i) => h('i', { class: i < busy && 'on' })));

function repairs(nodes, { repairs: { queued }, status: { chunks } }) {
  const copying = nodes.filter((node) => node.copying);
  const idle = chunks.underReplicated
    ? 'Nothing is being copied yet. A node that is away gets time to return, and each copy needs a node of its own.'
    : 'Nothing needs copying.';
  return card('repairs', 'Repairs', queued > 0 && hint(`${format.count(queued, 'chunk')} queued`),
    copying.length === 0
      ? empty(idle)
      : table(copying, (node) => node.id, [
          ['Copying to', (node) => code(node.id), 'grow'],
          ['Chunks', (node) => format.number(node.copying.chunks), 'number'],
          ['Size', (node) => format.bytes(node.copying.bytes), 'number'],
        ]));
}

const masters = (all) =>
  card('masters', all.length === 1 ? 'Master' : 'Masters', null,
    table(all, (master) => master.address, [
      ['Address', (master) => master.address, 'grow'],
      ['Role', (master) => badge(master.leader ? 'leader' : master.pid ? 'follower' : 'dead')],
    ]));
