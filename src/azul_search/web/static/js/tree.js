// A game with its side lines. A node is {parent, step, side, children, view}, where `view` is the server's account
// of the position. At most one child of a node is not a side line, and that one continues the node's own line.

export const isDeal = (step) => typeof step === "object";

export const rootOf = (view) => ({ parent: null, step: null, side: false, children: [], view });

export const next = (node) => node.children.find((child) => !child.side);

export const childBy = (node, step) => node.children.find((each) => JSON.stringify(each.step) === JSON.stringify(step));

export function grow(parent, { step, view }, side = false) {
  let child = childBy(parent, step);
  if (!child) parent.children.push((child = { parent, step, side: true, children: [], view }));
  if (!side && !next(parent)) child.side = false;
  return child;
}

export function end(node) {
  while (next(node)) node = next(node);
  return node;
}

// The nodes from the root to this one.
export function path(node) {
  const nodes = [];
  for (; node; node = node.parent) nodes.push(node);
  return nodes.reverse();
}

// Where the node's line leaves the game, if it does.
export const departure = (node) => path(node).find((each) => each.side);

export function promote(node) {
  for (const each of path(node).slice(1)) {
    for (const sibling of each.parent.children) sibling.side = sibling !== each;
  }
}

export function prune(node) {
  node.parent.children = node.parent.children.filter((child) => child !== node);
}

// Every node, each after its parent.
export function flatten(root) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

export const moveOf = (view, text) => view.moves.find((each) => each.move === text);
