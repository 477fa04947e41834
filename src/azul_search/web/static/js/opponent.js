// Moves for the seats that the engine plays, and deals when the game's deals are random.

import { search } from "./api.js";
import { advance, dealAtRandom, inTurn } from "./game.js";
import { complain, state } from "./state.js";
import { departure, next } from "./tree.js";

// Long enough for a person to see the move before, or the round's scoring.
const MOVE_PAUSE_MS = 450;
const DEAL_PAUSE_MS = 1200;

let running = null; // {node, controller}

const isLive = () => !state.setup && !state.retry && !next(state.node) && !departure(state.node);

export function enginesTurn() {
  const { view } = state.node;
  return view.moves.length > 0 && Boolean(state.game.levels[view.position.to_move - 1]) && isLive();
}

export const dealIsComing = () => state.node.view.phase === "deal" && state.game.autoDeal && isLive();

async function act(node, signal) {
  const { phase, line, position } = node.view;
  const pause = new Promise((resolve) => setTimeout(resolve, phase === "deal" ? DEAL_PAUSE_MS : MOVE_PAUSE_MS));
  const level = state.game.levels[position.to_move - 1];
  const reply = phase === "deal" ? null : await search("choose", { position: line, level }, signal);
  await pause;
  inTurn(() => signal.aborted || (reply ? advance(reply.move, node) : dealAtRandom(node)));
}

export function followOpponent() {
  const node = enginesTurn() || dealIsComing() ? state.node : null;
  if (node === (running?.node ?? null)) return;
  running?.controller.abort();
  running = node && { node, controller: new AbortController() };
  if (node) act(node, running.controller.signal).catch(complain);
}
