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
  if (!after.preview && !state.lines.preview) update({ examined: null });
  update({ lines: after, ...(after.at !== state.node && { picked: null, pointed: null, asked: null, walls: null }) });
}

export const show = (node) => act(lines.show, node);

export const amendGame = (changes) => update({ game: { ...state.game, ...changes } });

// Whether the record says that the game ended here, though moves are left.
export const endsAt = (node) => !state.drill?.shown && Boolean(lines.endingAt(state.lines, node));

// How the game came out, if it ends at this node. After a forfeit every other seat wins.
export function resultAt(node) {
  const { result, result_if_cut: ifCut, position } = node.view;
  if (!endsAt(node)) return result;
  const { forfeit } = lines.endingAt(state.lines, node);
  const scores = position.players.map(({ score }) => score);
  return forfeit ? { scores, winners: seats().filter((seat) => seat !== forfeit.seat) } : ifCut;
}

const seats = () => state.node.view.position.players.map((_, index) => index + 1);

export const isEngine = (seat) => !state.drill?.shown && Boolean(state.game.levels[seat - 1]);

export const people = () => seats().filter((seat) => !isEngine(seat));

// The seat of the one person in a game against the engine.
export const yourSeat = () => (people().length === 1 ? people()[0] : null);

// Whether the engine has a game to go on with.
export const isPlaying = () => state.game.levels.some(Boolean) && !resultAt(lines.gameOf(state.lines));

// Leaves a preview or a side line. The engine answers only at the game's end, so a game in play goes on from there.
export function goBack() {
  act((now) => (isPlaying() && !now.preview ? lines.show(now, lines.gameOf(now)) : lines.goBack(now)));
}

// The nodes of the moves that the user has yet to take in: the engine's since their own, or else the last one.
export function latestMoves() {
  const nodes = path(state.node).slice(1);
  const moves = nodes.slice(nodes.findLastIndex(({ step }) => isDeal(step)) + 1);
  const own = moves.findLastIndex(({ parent }) => !isEngine(parent.view.position.to_move));
  return moves.slice(Math.min(own + 1, moves.length - 1)).slice(-(seats().length - 1));
}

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

// In a game of random deals, taking a move back and making it again does not bring another deal.
export function dealAtRandom() {
  const { node, game } = state;
  if (node.view.phase !== "deal" || endsAt(node)) return;
  const [dealt] = game.autoDeal && lines.isLive(state.lines) ? node.known.values() : [];
  return advance(dealt?.step ?? { deal: null });
}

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

// Puts the line to `corrected` in place of the game's, and plays the later steps again as far as they are legal.
async function correct(corrected, what) {
  const game = lines.gameOf(state.lines);
  let node = corrected;
  for (const later of stepsTo(game).slice(corrected.depth)) {
    const next = (isDeal(later) || moveOf(node.view, later)) && (await reach(node, [later]).catch(() => null));
    if (!next) break;
    node = next;
  }
  if (lines.gameOf(state.lines) !== game) return;
  act(lines.correct, node);
  if (node.depth < game.depth) say(`A later step does not fit this ${what}. The old line stays as a side line.`);
}

export const correctDeal = async (wrong, step) => correct(await reach(wrong.parent, [step]), "deal");

// Whether the side line shown may be what was really played, in a game that went on after it.
export function mayCorrectMove() {
  const { lines: now, node, game } = state;
  const isRecord = !game.autoDeal || !game.levels.some(Boolean);
  return isRecord && !now.preview && !lines.inGame(now, node) && node.depth < lines.gameOf(now).depth;
}

export const correctMove = () => mayCorrectMove() && correct(state.node, "move");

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
