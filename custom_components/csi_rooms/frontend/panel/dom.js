// Views are functions that describe elements with h(). render() changes only what differs from last time, so focus,
// typed text and scroll positions survive live updates. Strings only ever become text nodes and attribute values.

const SVG = new Set(["svg", "circle", "path"]);
const FOCUSABLE = "button:enabled, a[href], input, [tabindex]";
const drawn = new WeakMap();

/** Describes an element. `tag` may end in classes ("div.card"). Props are attributes, `on…` handlers and `key`. */
export function h(tag, props, ...children) {
  return { tag, props: props ?? {}, children: tidy(children) };
}

export const icon = (name) => h("ha-icon", { icon: name, "aria-hidden": "true" });

export const button = (style, props, ...children) => h(`button.${style}`, { type: "button", ...props }, ...children);

/** A form whose one field is handed to `use`, and emptied if that succeeds. */
export function oneField(field, verb, use) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = event.target;
    const text = form.elements[0].value.trim();
    if (text && (await use(text))) form.reset();
  };
  const input = h("input", { type: "text", required: true, autocomplete: "off", ...field });
  return h("form.one-field", { onsubmit }, input, h("button.tonal", { type: "submit" }, verb));
}

/** Makes `root` show `children`. If the focused control goes, focus passes to the nearest one. */
export function render(root, ...children) {
  const focused = root.activeElement;
  const nearby = [];
  for (let node = focused; node instanceof Element; node = node.parentNode) {
    nearby.push(node, node.nextElementSibling, node.previousElementSibling);
  }
  patchChildren(root, tidy(children));
  if (!focused || root.activeElement === focused) return;
  nearby
    .filter((node) => node?.isConnected)
    .map((node) => (node.matches(FOCUSABLE) ? node : node.querySelector(FOCUSABLE)))
    .find(Boolean)
    ?.focus({ preventScroll: true });
}

// An absent child keeps its position, so that its siblings keep their identity when it comes and goes.
function tidy(children, prefix = "") {
  return children.flatMap((child, index) => {
    if (Array.isArray(child)) return tidy(child, `${prefix}${index}.`);
    if (child === null || child === undefined || child === false || child === "") return [];
    const node = typeof child === "object" ? child : { tag: "#text", text: String(child) };
    const key = node.props?.key;
    return { ...node, id: `${node.tag} ${prefix}${key === undefined ? index : `#${key}`}` };
  });
}

function patchChildren(parent, children) {
  const wanted = new Set(children.map((child) => child.id));
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const id = drawn.get(node)?.id;
    if (wanted.has(id)) kept.set(id, node);
    else node.remove();
  }
  let cursor = parent.firstChild;
  for (const child of children) {
    const node = kept.get(child.id) ?? create(child.tag);
    patch(node, child);
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

function create(tag) {
  if (tag === "#text") return document.createTextNode("");
  const [name, ...classes] = tag.split(".");
  const node = SVG.has(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  return node;
}

function patch(node, next) {
  const last = drawn.get(node);
  drawn.set(node, next);
  if (next.tag === "#text") {
    if (last?.text !== next.text) node.data = next.text;
    return;
  }
  for (const name in { ...last?.props, ...next.props }) {
    const value = next.props[name];
    if (name === "key" || value === last?.props[name]) continue;
    if (name.startsWith("on")) node[name] = value;
    else if (value === null || value === undefined || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
  patchChildren(node, next.children);
}
