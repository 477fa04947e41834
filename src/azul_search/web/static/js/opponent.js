// Moves for the seats that the engine plays, and deals when the game's deals are random.

import { ask, reach } from "./engine.js";
import { act, endsAt } from "./game.js";
import * as lines from "./model/lines.js";
import { complain, notify, state, update } from "./state.js";

// Long enough for a person to see the move before, or the round's scoring.
const MOVE_PAUSE_MS = 450;
const DEAL_PAUSE_MS = 1200;

const answers = new WeakMap(); // by node, so that a move taken back and made again meets the same answer
let running = null; // {node, controller}

const isLive = () => !state.setup && !state.puzzle && !endsAt(state.node) && lines.isLive(state.lines);

export function enginesTurn() {
  const { view } = state.node;
  return view.moves.length > 0 && Boolean(state.game.levels[view.position.to_move - 1]) && isLive();
}

export const dealIsComing = () => state.node.view.phase === "deal" && state.game.autoDeal && isLive();

async function answer(node, signal) {
  const { phase, line, position } = node.view;
  const pause = new Promise((resolve) => setTimeout(resolve, phase === "deal" ? DEAL_PAUSE_MS : MOVE_PAUSE_MS));
  if (!answers.has(node)) {
    const request = { position: line, level: state.game.levels[position.to_move - 1] };
    const step = phase === "deal" ? { deal: null } : (await ask("choose", request, { signal })).move;
    answers.set(node, await reach(node, [step], { signal }));
  }
  await pause;
  if (!signal.aborted) act(lines.answer, answers.get(node));
}

export function followOpponent() {
  const node = enginesTurn() || dealIsComing() ? state.node : null;
  if (node === (running?.node ?? null)) return;
  running?.controller.abort();
  notify("opponent", null);
  running = node && { node, controller: new AbortController() };
  const again = () => {
    running = null;
    update();
  };
  // The notice cannot be closed, since the game goes on only by its button.
  const fail = (error) => complain(error, again, { kind: "opponent", stays: true });
  if (node) answer(node, running.controller.signal).catch(fail);
}
