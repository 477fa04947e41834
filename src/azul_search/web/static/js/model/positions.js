// The positions that the engine has described, as a tree. A node is {parent, step, depth, view}, and stands for the
// whole line that leads to it. Each line has one node, which never changes. Being here makes it no part of any game.

export const isDeal = (step) => typeof step === "object" && step !== null;

export const rootOf = (view) => ({ parent: null, step: null, depth: 0, view, known: new Map() });

export const childBy = (node, step) => node.known.get(JSON.stringify(step));

export function grow(parent, { step, view }) {
  if (!childBy(parent, step)) {
    parent.known.set(JSON.stringify(step), { parent, step, depth: parent.depth + 1, view, known: new Map() });
  }
  return childBy(parent, step);
}

// The nodes from the root to this one.
export function path(last) {
  const nodes = [];
  for (let node = last; node; node = node.parent) nodes.push(node);
  return nodes.reverse();
}

export const stepsTo = (last) =>
  path(last)
    .slice(1)
    .map((node) => node.step);

export function leadsTo(node, last) {
  let each = last;
  while (each.depth > node.depth) each = each.parent;
  return each === node;
}

export const moveOf = (view, text) => view.moves.find((each) => each.move === text);
