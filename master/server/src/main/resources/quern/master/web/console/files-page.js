import { get, links } from './api.js';
import { h } from './dom.js';
import { fileView, loadFile } from './file-view.js';
import * as format from './format.js';
import { empty, hint, pager, table } from './widgets.js';

const REFRESH_MILLIS = 3000;

const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);

const COLUMNS = [
  ['Name', ({ path, directory }) =>
    h('a', { href: links.files(path), class: directory ? 'entry directory' : 'entry' }, format.name(nameOf(path))),
  'grow'],
  ['Size', (entry) => !entry.directory && format.bytes(entry.size), 'number'],
  ['Replicas', (entry) => !entry.directory && entry.replicas, 'number wide'],
  ['Modified', (entry) => hint(format.time(entry.modifiedMillis)), 'number wide'],
];

/** A directory or a file. */
export function filesPage(query) {
  const path = query.get('path') ?? '/';
  const after = query.get('after');
  let status;
  let listing;
  let file;

  async function load() {
    const now = await get('/files/status', { path });
    if (now.directory) listing = await get('/files/list', { path, after });
    else file = await loadFile(now, Number(query.get('from')) || 0, file);
    status = now;
    return REFRESH_MILLIS;
  }

  function directory({ entries, more }) {
    const last = more && nameOf(entries.at(-1).path);
    return [
      h('section', { class: 'card', id: 'entries' },
        entries.length === 0 ? empty('Nothing is here.') : table(entries, (entry) => entry.path, COLUMNS)),
      pager(after && `After ${format.name(after)}`,
        ['First', after && links.files(path)],
        ['Next', more && links.files(path, { after: last })]),
    ];
  }

  const view = () => [
    h('div', { class: 'headline' },
      h('h1', { class: 'crumbs' }, crumbs(status.path)),
      !status.directory && h('a', { class: 'button', id: 'download', href: links.download(path) }, 'Download')),
    status.directory ? directory(listing) : fileView(file),
  ];

  return { section: 'Files', title: () => format.name(status.path), load, view };
}

function crumbs(path) {
  const names = ['', ...path.split('/').filter(Boolean)];
  return names.map((name, depth) => {
    const label = depth === 0 ? 'Files' : format.name(name);
    const href = links.files(names.slice(0, depth + 1).join('/'));
    return depth === names.length - 1 ? label : [h('a', { href }, label), h('span', { class: 'slash' }, '/')];
  });
}
