// Describes elements, and patches the page to match. Patching keeps focus and hover while hints stream in.
// Text only ever becomes a text node, so a name from a record cannot become markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);
const shown = new WeakMap();

const listed = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// `h("button.tile", {class: ["B", lit && "lit"], vars: {share: 0.5}, onclick}, ...children)`.
// An element is replaced, not patched, when its `key` changes.
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = listed([classes, props?.class]).join(" ");
  return { tag, props: { ...props, class: names || null }, children: listed(children) };
}

function setProp(element, name, value, old) {
  if (PROPERTIES.has(name)) {
    if (element[name] !== value) element[name] = value ?? "";
  } else if (name === "key" || value === old) {
    return;
  } else if (name.startsWith("on")) {
    element[name] = value || null;
  } else if (name === "vars") {
    for (const key in { ...old, ...value }) element.style.setProperty(`--${key}`, value?.[key] ?? null);
  } else if (value == null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value);
  }
}

function fits(node, wanted) {
  if (!wanted.tag) return node.nodeType === Node.TEXT_NODE;
  return node.localName === wanted.tag && shown.get(node).key === wanted.props.key;
}

function create(parent, wanted) {
  if (!wanted.tag) return document.createTextNode("");
  const isSvg = wanted.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, wanted.tag) : document.createElement(wanted.tag);
}

function refresh(node, wanted) {
  if (!wanted.tag) {
    if (node.data !== String(wanted)) node.data = wanted;
    return;
  }
  const old = shown.get(node) ?? {};
  patch(node, wanted.children); // first, since a select's value needs its options
  for (const name in { ...old, ...wanted.props }) setProp(node, name, wanted.props[name], old[name]);
  shown.set(node, wanted.props);
}

export function patch(parent, children) {
  const spare = [...parent.childNodes];
  const nodes = listed(children).map((wanted) => {
    const index = spare.findIndex((node) => fits(node, wanted));
    const node = index < 0 ? create(parent, wanted) : spare.splice(index, 1)[0];
    refresh(node, wanted);
    return node;
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

export function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
