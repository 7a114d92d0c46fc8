// Views are plain descriptions of elements. Strings only ever become text nodes or attribute values, never markup.

/**
 * Describes an element. Props are attributes, except `key`, handlers such as `onclick`, and `vars`, which sets CSS
 * variables. A child is a description, text, an array of children, a falsy value for nothing, or a live element.
 */
export const h = (tag, props, ...children) => ({ tag, props: props ?? {}, children });

const described = new WeakMap();

/** Changes only what differs, so that focus, selection and scroll positions outlive an update. */
export function render(parent, ...children) {
  const focused = document.activeElement;
  patchChildren(parent, children);
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
}

function patchChildren(parent, children) {
  const spare = Map.groupBy(parent.childNodes, (node) =>
    node instanceof Text ? '#text' : described.has(node) ? identity(described.get(node)) : node);
  const nodes = children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => {
      if (child instanceof Node) return spare.get(child)?.shift() ?? child;
      if (child.tag) return patchElement(spare.get(identity(child))?.shift(), child);
      const text = spare.get('#text')?.shift() ?? new Text();
      if (text.data !== String(child)) text.data = child;
      return text;
    });

  spare.forEach((unused) => unused.forEach((node) => node.remove()));
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

const identity = ({ tag, props }) => `${tag} ${props.key ?? ''}`;

function patchElement(existing, description) {
  const element = existing ?? document.createElement(description.tag);
  const before = described.get(element)?.props ?? {};
  for (const name of Object.keys({ ...before, ...description.props })) {
    if (description.props[name] !== before[name]) setProp(element, name, description.props[name]);
  }
  described.set(element, description);
  patchChildren(element, description.children);
  return element;
}

function setProp(element, name, value) {
  if (name === 'key') return;
  if (name === 'vars') {
    Object.entries(value ?? {}).forEach(([variable, setting]) => element.style.setProperty(`--${variable}`, setting));
  } else if (name.startsWith('on')) {
    element[name] = value;
  } else if (value === undefined || value === null || value === false) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? '' : value);
  }
}
