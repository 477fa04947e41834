// Starts games, adds steps to them, and moves about in them.

import { ask } from "./api.js";
import { complain, state, update } from "./state.js";
import { childBy, departure, end, grow, next, path, promote, prune, rootOf } from "./tree.js";

let pending = Promise.resolve();

// Runs an action after those before it, so that fast typing meets the position that it was meant for.
export function inTurn(action) {
  return (pending = pending.then(() => action()).catch(complain));
}

export function show(node) {
  update({ node, picked: null, preview: null, asked: null });
}

// The server's {step, view} for each step of a line.
export async function walk(start, steps) {
  return (await ask("walk", { start, steps: steps.map((step, parent) => ({ parent, step })) })).slice(1);
}

export function gameOf([first, ...rest], fields = {}) {
  const root = rootOf(first.view);
  rest.reduce((node, reached) => grow(node, reached), root);
  return { root, names: null, source: null, cutAt: null, levels: [], autoDeal: false, review: null, ...fields };
}

// The record of the game up to a node.
export function recordTo(node) {
  const { root, names, source, cutAt } = state.game;
  const steps = path(node)
    .slice(1)
    .map((each) => each.step);
  return { start: root.view.line, steps, names, source, cut: cutAt === node.view.line };
}

const isPersonsTurn = ({ view }) => view.moves.length > 0 && !state.game.levels[view.position.to_move - 1];

// Adds a move or a deal. Against the engine, a different move is a take-back: it becomes the game.
export async function advance(step, from = state.node) {
  const known = childBy(from, step);
  const isPlaying = state.game.levels.some(Boolean) && !state.retry && !departure(from) && !end(from).view.result;
  let node = grow(from, known ?? (await walk(from.view.line, [step]))[0], Boolean(state.retry));
  if (isPlaying) {
    promote(node);
    while (next(node) && !isPersonsTurn(node)) node = next(node); // the engine has answered this move before
  }
  if (state.node === from) show(node);
  else update();
  return node;
}

export const dealAtRandom = (from) => advance({ deal: null }, from);

// Adds the engine's line as a side line, and shows its move number `index`.
export async function enterLine(from, moves, index = 0) {
  const nodes = [];
  for (const reached of await walk(from.view.line, moves)) {
    const parent = nodes.at(-1) ?? from;
    nodes.push(grow(parent, reached, !departure(parent)));
  }
  show(nodes[index]);
}

export const stepBack = () => show(state.node.parent ?? state.node);
export const stepOn = () => show(next(state.node) ?? state.node.children[0] ?? state.node);
export const toStart = () => show(state.game.root);
export const toEnd = () => show(end(state.node));

// Goes to another move that was tried at the last fork.
export function switchLine(direction) {
  const fork = path(state.node).findLast((node) => node.parent?.children.length > 1);
  if (!fork) return;
  const siblings = fork.parent.children;
  show(siblings.at((siblings.indexOf(fork) + direction) % siblings.length));
}

export function backToGame() {
  show(departure(state.node)?.parent ?? state.node);
}

export function keepLine() {
  promote(state.node);
  update();
}

export function deleteLine() {
  const first = path(state.node).findLast((node) => node.side);
  const { review } = state.game;
  if (review && path(review.last).includes(first)) state.game.review = null;
  prune(first);
  show(first.parent);
}

// Takes back the last move that a person made, and whatever followed it. It stays as a side line.
export function takeBack() {
  const node = path(state.node).findLast(({ parent }) => parent && isPersonsTurn(parent));
  if (!node) return;
  node.side = true;
  show(node.parent);
}
