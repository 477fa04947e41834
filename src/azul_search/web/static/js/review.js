// Has the game reviewed, and finds its judgements. A review is {result, last, isDeep}: it covers the path to `last`.

import { ask } from "./engine.js";
import { amendGame, show } from "./game.js";
import { gameOf } from "./model/lines.js";
import { path } from "./model/positions.js";
import { recordOf } from "./model/stored.js";
import { complain, say, state, update } from "./state.js";

let controller = null;

export const markOf = (judged) => state.about.marks[judged?.verdict];

export async function startReview(isDeep = false) {
  const last = gameOf(state.lines);
  if (state.reviewing) return;
  if (!last.parent) return say("There are no moves to review yet.");
  controller = new AbortController();
  const { signal } = controller;
  update({ reviewing: { done: 0, total: 1 } });
  try {
    const onPartial = ({ done, total }) => update({ reviewing: { done, total } });
    const request = { game: recordOf(state.game, state.lines), fit_lid: true };
    const result = await ask(isDeep ? "deep-review" : "review", request, { signal, onPartial });
    const { review } = state.game;
    if (result.complete || review?.last !== last || !review.result.complete)
      amendGame({ review: { last, result, isDeep } });
    else say("Time ran out, so the earlier review stays.");
  } catch (error) {
    complain(error, () => startReview(isDeep));
  }
  if (controller.signal === signal) update({ reviewing: null });
}

export function cancelReview() {
  controller?.abort();
  update({ reviewing: null });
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
export const firstAfter = (nodes, node) => nodes.find((each) => each.depth > node.depth);

export function nextMistake() {
  const found = mistakes();
  if (found.length) show(firstAfter(found, state.node) ?? found[0]);
}
