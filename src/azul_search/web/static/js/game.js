// Plays the game shown: it gets positions from the engine, and leaves the rest to model/lines.js.

import { isAway, reach } from "./engine.js";
import * as lines from "./model/lines.js";
import { isDeal, leadsTo, moveOf, path, stepsTo } from "./model/positions.js";
import { complain, say, state, update } from "./state.js";

let queue = Promise.resolve();
let waiting = 0;

// Runs an action after those before it, so that fast typing meets the position that it was meant for.
// While one waits for the engine to come back no more are taken: they would all happen at once, long after.
export function inTurn(action) {
  if (waiting && isAway()) return say("The last action still waits for the engine.");
  waiting++;
  queue = queue
    .then(() => action())
    .catch((error) => complain(error))
    .finally(() => waiting--);
  return queue;
}

// Applies one of the model's actions.
export function act(action, ...values) {
  const after = action(state.lines, ...values);
  update({ lines: after, ...(after.at !== state.node && { picked: null, pointed: null, asked: null }) });
}

export const show = (node) => act(lines.show, node);

export const amendGame = (changes) => update({ game: { ...state.game, ...changes } });

// Whether the record says that the game ended here, though moves are left.
export const endsAt = (node) => !state.drill?.shown && Boolean(lines.endingAt(state.lines, node));

// Applies `action` to the node that the steps lead to, unless the user has gone elsewhere by then.
async function afterSteps(from, steps, action) {
  const shown = state.node;
  const node = await reach(from, steps);
  if (state.node !== shown) return null;
  action(node);
  return node;
}

// A move or a deal that the user makes.
export function advance(step) {
  return afterSteps(state.node, [step], (node) => act(lines.play, node, { aside: endsAt(node.parent) }));
}

export const dealAtRandom = () => state.node.view.phase === "deal" && advance({ deal: null });

// Previews a line, and shows its move number `index`.
export function enterLine(from, moves, index = 0) {
  return afterSteps(from, moves, (last) => act(lines.previewLine, from, last, path(last)[from.depth + 1 + index]));
}

// The game's own deal that follows this node, if the user may correct it.
export function dealAfter(node) {
  const game = lines.gameOf(state.lines);
  const deal = !state.lines.preview && leadsTo(node, game) && path(game)[node.depth + 1];
  return deal && isDeal(deal.step) && !state.game.autoDeal && !leadsTo(deal, state.lines.recorded) ? deal : null;
}

// Puts a deal in place of the game's, and plays the later moves again as far as they are legal.
export async function correctDeal(wrong, step) {
  const game = lines.gameOf(state.lines);
  let node = await reach(wrong.parent, [step]);
  for (const later of stepsTo(game).slice(wrong.depth)) {
    const next = (isDeal(later) || moveOf(node.view, later)) && (await reach(node, [later]).catch(() => null));
    if (!next) break;
    node = next;
  }
  if (lines.gameOf(state.lines) !== game) return;
  act(lines.correct, node);
  if (node.depth < game.depth) say("A later step does not fit this deal. The old line stays as a side line.");
}

// The last step that a person made on the way to the node shown.
export function lastOwnStep() {
  const { levels, autoDeal } = state.game;
  const isOwn = ({ parent, step }) => (isDeal(step) ? !autoDeal : !levels[parent.view.position.to_move - 1]);
  const isAside = state.lines.preview || !lines.inGame(state.lines, state.node);
  return path(state.node).findLast((node) => node.parent && (isAside || isOwn(node)));
}

// Gives the first step that was taken back, or null if the line stays as it is.
export function takeBack() {
  const [first, before] = [lastOwnStep(), state.lines];
  if (!first) return null;
  act(endsAt(state.node) ? (now) => lines.show(now, first.parent) : (now) => lines.takeBack(now, first));
  if (state.lines.history !== before.history) return first;
  if (lines.isLive(before)) say("This game stays whole. Another move here starts a side line.");
  return null;
}
