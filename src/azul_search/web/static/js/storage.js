// Keeps the page's work in the browser. Each tab has its own, and a new tab starts from the latest.

import { ask } from "./api.js";
import { say, state, update } from "./state.js";
import { flatten, grow, rootOf } from "./tree.js";

const CURRENT = "azul-board-1";
const EARLIER = "azul-board-1-earlier";

let written = null;
let warned = false;

function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, text) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(key, text);
  } catch {
    if (!warned) say("This browser refuses to store the game, so save it before you reload.", { failed: true });
    warned = true;
  }
}

function snapshot() {
  const {
    game: { root, review, ...fields },
    node,
    hints,
    setup,
    retry,
  } = state;
  const nodes = flatten(root);
  const index = new Map(nodes.map((each, at) => [each, at]));
  return JSON.stringify({
    start: root.view.line,
    steps: nodes.slice(1).map(({ parent, step, side }) => ({ parent: index.get(parent), step, side })),
    fields,
    review: review && { result: review.result, last: index.get(review.last) },
    node: index.get(node),
    retry: retry && { ...retry, mistake: index.get(retry.mistake), tried: index.get(retry.tried) },
    hints,
    setup,
  });
}

async function restore(saved) {
  const [first, ...rest] = await ask("walk", { start: saved.start, steps: saved.steps });
  const nodes = [rootOf(first.view)];
  saved.steps.forEach(({ parent, side }, at) => nodes.push(grow(nodes[parent], rest[at], side)));
  const { review, retry, hints, setup } = saved;
  return {
    game: { ...saved.fields, root: nodes[0], review: review && { ...review, last: nodes[review.last] } },
    node: nodes[saved.node],
    retry: retry && { ...retry, mistake: nodes[retry.mistake], tried: nodes[retry.tried] ?? null },
    hints,
    setup,
  };
}

export function save() {
  const text = snapshot();
  if (text !== written) write(CURRENT, (written = text));
}

// What was on the page before a reload, or null. What cannot be restored is put aside, not overwritten.
export async function savedState() {
  const saved = read(CURRENT);
  try {
    return saved && (await restore(saved));
  } catch (error) {
    write(EARLIER, JSON.stringify(saved));
    say(`The last game could not be restored. ${error.message}`, { failed: true });
    return null;
  }
}

// Keeps the game that another is about to replace.
export function putAside() {
  write(EARLIER, JSON.stringify({ ...JSON.parse(snapshot()), setup: null }));
}

export const hasEarlier = () => read(EARLIER) !== null;

export async function swapWithEarlier() {
  const earlier = await restore(read(EARLIER));
  putAside();
  update({ ...earlier, picked: null, preview: null, asked: null, dialog: null, toast: null });
}
