// Has the game reviewed, and finds its judgements. A review is {result, last}: it covers the path to `last`.

import { search } from "./api.js";
import { recordTo, show } from "./game.js";
import { complain, say, state, update } from "./state.js";
import { end, path } from "./tree.js";

let controller = null;

export const markOf = (judged) => state.about.marks[judged?.verdict];

export async function startReview() {
  const { game } = state;
  const last = end(game.root);
  if (state.reviewing) return;
  if (last === game.root) return say("There are no moves to review yet.");
  controller = new AbortController();
  update({ reviewing: { done: 0, total: 1 } });
  try {
    const onProgress = ({ done, total }) => update({ reviewing: { done, total } });
    game.review = { last, result: await search("review", { game: recordTo(last) }, controller.signal, onProgress) };
  } catch (error) {
    complain(error);
  }
  update({ reviewing: null });
}

export function cancelReview() {
  controller?.abort();
}

// Each reviewed move's judgement by the node that it leads to, in the game's order.
export function judgements() {
  const { review } = state.game;
  const nodes = review ? path(review.last) : [];
  return new Map(review?.result.moves.map((judged) => [nodes[judged.step + 1], judged]));
}

export function mistakes(seat = null) {
  const found = [...judgements()].filter(([, judged]) => markOf(judged) && (!seat || judged.seat === seat));
  return found.map(([node]) => node);
}

// The first of the nodes that comes later in the game than this one.
export const firstAfter = (nodes, node) => nodes.find((each) => path(each).length > path(node).length);

export function nextMistake() {
  const found = mistakes();
  if (found.length) show(firstAfter(found, state.node) ?? found[0]);
}
