// Has the game reviewed, and finds its judgements. A review is {result, last, isDeep}: it covers the path to `last`.

import { ask } from "./engine.js";
import { act, amendGame, yourSeat } from "./game.js";
import { gameOf, show } from "./model/lines.js";
import { leadsTo, path } from "./model/positions.js";
import { recordOf } from "./model/stored.js";
import { complain, say, state, update } from "./state.js";

let controller = null;

export const markOf = (judged) => state.about.marks[judged?.verdict];

// Without names, which the page puts in as it draws.
export const reviewRequest = (record) => ({ game: { ...record, names: null }, fit_lid: true });

export async function startReview(isDeep = false) {
  const last = gameOf(state.lines);
  if (state.reviewing) return;
  if (!last.parent) return say("There are no moves to review yet.");
  controller = new AbortController();
  const { signal } = controller;
  update({ reviewing: { done: 0, total: 1, isDeep }, walls: null });
  try {
    const onPartial = ({ done, total }) => update({ reviewing: { done, total, isDeep } });
    const request = reviewRequest(recordOf(state.game, state.lines));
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

// Reviews the game unless that is done, and brings the review into view.
export async function showReview() {
  const { slot, node } = state;
  update({ focus: "#review" });
  if (currentReview()?.last !== gameOf(state.lines)) await startReview();
  if (state.slot === slot && state.node === node && !state.dialog) update({ focus: "#review" });
}

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

// The review without the moves that have left the game since. Undo brings them back, so the stored one stays whole.
export function currentReview() {
  const [{ review }, game] = [state.game, gameOf(state.lines)];
  if (!review || leadsTo(review.last, game)) return review;
  const last = path(review.last).findLast((node) => leadsTo(node, game));
  const [moves, deals] = [review.result.moves, review.result.deals].map((all) =>
    all.filter(({ step }) => (step ?? -1) < last.depth),
  );
  const players = review.result.players.map(({ seat, verdicts }) => {
    const own = moves.filter((move) => move.seat === seat);
    const counts = Object.keys(verdicts).map((name) => [name, own.filter(({ verdict }) => verdict === name).length]);
    const chosen = own.filter(({ accuracy }) => typeof accuracy === "number");
    const totals = {
      accuracy: chosen.length ? sum(chosen, ({ accuracy }) => accuracy) / chosen.length : null,
      points_lost: sum(own, (move) => move.points_lost),
      luck: sum(deals, ({ luck }) => luck[seat - 1]),
    };
    return { seat, verdicts: Object.fromEntries(counts), ...totals };
  });
  const graph = review.result.graph.filter(({ position }) => position <= last.depth);
  return moves.length ? { ...review, last, result: { ...review.result, moves, deals, players, graph } } : null;
}

// Each reviewed move's judgement by the node that it leads to, in the game's order.
export function judgements() {
  const review = currentReview();
  const nodes = review ? path(review.last) : [];
  return new Map(review?.result.moves.map((judged) => [nodes[judged.step + 1], judged]));
}

export function mistakes(seat = null) {
  const found = [...judgements()].filter(([, judged]) => markOf(judged) && (!seat || judged.seat === seat));
  return found.map(([node]) => node);
}

// The first of the nodes that comes later in the game than this one.
const firstAfter = (nodes, node) => nodes.find((each) => each.depth > node.depth);

// Shows a move. Of a mistake it shows the position before, where the better move was to be had.
export function examine(node) {
  const isMistake = markOf(judgements().get(node));
  act((now) => show({ ...now, preview: null }, isMistake ? node.parent : node));
  update({ examined: isMistake ? node : null });
}

// The mistake that is about to be made in the position shown, if the user has come here to see it.
export function examinedHere() {
  const { examined, node, lines, puzzle } = state;
  return examined?.parent === node && !lines.preview && !puzzle && judgements().has(examined) ? examined : null;
}

// Against the engine, the user's own.
export function nextMistake() {
  const found = mistakes(yourSeat());
  if (found.length) examine(firstAfter(found, examinedHere() ?? state.node) ?? found[0]);
}
