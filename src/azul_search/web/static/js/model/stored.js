// A game as plain data, and back. Nodes become numbers: 0 is the start, and n is the node after the nth of `steps`.

import { endingAt, gameOf, show } from "./lines.js";
import { path, stepsTo } from "./positions.js";

function mapNodes({ history, recorded, at, review }, convert) {
  const version = ({ game, sides, ending }) => ({ game: convert(game), sides: sides.map(convert), ending });
  return {
    history: {
      present: version(history.present),
      past: history.past.map(version),
      future: history.future.map(version),
    },
    recorded: convert(recorded),
    at: convert(at),
    review: review && { ...review, last: convert(review.last) },
  };
}

export function pack(lines, { review, ...details }) {
  const [root] = path(lines.at);
  const numbers = new Map([[root, 0]]);
  const steps = [];
  const number = (node) => {
    if (!numbers.has(node)) numbers.set(node, steps.push({ parent: number(node.parent), step: node.step }));
    return numbers.get(node);
  };
  const numbered = mapNodes({ ...lines, at: lines.preview?.back ?? lines.at, review }, number);
  return { start: root.view.line, steps, ...numbered, details };
}

// `reach(node, steps)` gives the node that the steps lead to. It is called once for each run of steps.
export async function unpack(stored, root, reach) {
  const runs = [];
  for (const [index, { parent, step }] of stored.steps.entries()) {
    if (!index || parent !== index) runs.push({ parent, steps: [] });
    runs.at(-1).steps.push(step);
  }
  const nodes = [root];
  for (const { parent, steps } of runs) nodes.push(...path(await reach(nodes[parent], steps)).slice(-steps.length));
  const { review, ...lines } = mapNodes(stored, (number) => nodes[number]);
  const home = lines.history.present.game;
  const shown = show({ ...lines, at: home, home, preview: null }, lines.at);
  return { lines: shown, game: { ...stored.details, review } };
}

export const playOf = ({ start, steps }) => JSON.stringify([start, steps]);

// The result of a review that covers an entry's whole game. The first release's have no positions, and do not count.
export function reviewOf({ record, review, content }) {
  const own = content.review?.last === content.history.present.game && content.review.result;
  if (own?.complete && own.moves[0]?.position) return own;
  return review?.of === playOf(record) ? review.result : null;
}

// The game's record, as the engine reads it.
export function recordOf({ names, source }, lines) {
  const last = gameOf(lines);
  return { start: path(last)[0].view.line, steps: stepsTo(last), names, source, ...endingAt(lines, last) };
}
