import { get, links } from './api.js';
import { h } from './dom.js';
import * as format from './format.js';
import { card, code, empty, facts, hint, pager, table, verbatim } from './widgets.js';

const CHUNKS_PER_PAGE = 50;

/** The preview is read again only if the file has changed since `before`, or could not be read. */
export async function loadFile(status, from, before) {
  const { path } = status;
  const isSame = before && !before.preview.problem && JSON.stringify(before.status) === JSON.stringify(status);
  const layout = await get('/files/chunks', { path, from, count: CHUNKS_PER_PAGE });
  const preview = isSame
    ? before.preview
    : await get('/files/preview', { path }).catch((problem) => ({ problem: problem.message }));
  return { status, from, layout, preview };
}

export function fileView({ status, from, layout, preview }) {
  const end = from + layout.chunks.length;
  const pageAt = (first) => links.files(status.path, { from: first });
  return [
    facts(
      ['Size', [format.bytes(status.size), status.size >= 1024 && hint(` ${format.count(status.size, 'byte')}`)]],
      ['Replicas', status.replicas],
      ['Chunks', format.number(layout.total)],
      ['Modified', format.time(status.modifiedMillis)]),
    card('preview', 'Preview',
      preview.text && preview.bytes < status.size && hint(`The first ${format.bytes(preview.bytes)}`),
      previewBody(preview)),
    layout.total > 0 &&
      card('replicas', 'Where it lies', null,
        table(layout.chunks, (chunk) => chunk.offset, [
          ['Chunk', (chunk) => code(chunk.id), 'wide'],
          ['From', (chunk) => format.bytes(chunk.offset), 'number'],
          ['Size', (chunk) => format.bytes(chunk.size), 'number'],
          ['Replicas', (chunk) => replicas(chunk.nodes, status.replicas), 'grow'],
        ])),
    pager(`Chunks ${format.number(from + 1)}–${format.number(end)} of ${format.number(layout.total)}`,
      ['Previous', from > 0 && pageAt(Math.max(0, from - CHUNKS_PER_PAGE))],
      ['Next', end < layout.total && pageAt(end)]),
  ];
}

function previewBody({ problem, text, bytes }) {
  if (problem) return h('p', { class: 'empty bad' }, problem);
  if (bytes === 0) return empty('The file is empty.');
  return text === undefined ? empty('This is not text. Download it to look inside.') : verbatim('Preview', text);
}

const replicas = (nodes, wanted) =>
  h('div', { class: 'chips' },
    nodes
      .toSorted((a, b) => format.byName(a.rack, b.rack) || format.byName(a.id, b.id))
      .map((node) => h('span', { class: 'chip', title: node.address }, code(node.id), hint(format.name(node.rack)))),
    nodes.length < wanted &&
      h('span', { class: nodes.length ? 'badge warn' : 'badge bad' },
        nodes.length ? `${wanted - nodes.length} short` : 'missing'));
