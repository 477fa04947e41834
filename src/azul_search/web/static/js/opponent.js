// Moves for the seats that the engine plays, and deals when it plays them all.

import { ask, reach } from "./engine.js";
import { act, endsAt, people } from "./game.js";
import * as lines from "./model/lines.js";
import { complain, notify, state, update } from "./state.js";
import { lessonHere } from "./tutor.js";

const THINK_MS = 300; // long enough for a person to see the move before
const SHOW_MS = 900; // its tiles and their line are lit before it is made, unless the user wants less motion
const SCORING_MS = 3000;

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const answers = new WeakMap(); // by node, so that a move taken back and made again meets the same answer
let running = null; // {node, controller}

const isLive = () => !state.setup && !state.puzzle && !endsAt(state.node) && lines.isLive(state.lines);

export function enginesTurn() {
  const { view } = state.node;
  return view.moves.length > 0 && Boolean(state.game.levels[view.position.to_move - 1]) && isLive();
}

// A person reads the round's scoring first, and asks for the deal.
export const dealIsComing = () =>
  state.node.view.phase === "deal" && state.game.autoDeal && !people().length && isLive();

async function answer(node, signal) {
  const { phase, line, position } = node.view;
  const pause = wait(phase === "deal" ? SCORING_MS : THINK_MS);
  if (!answers.has(node)) {
    const request = { position: line, level: state.game.levels[position.to_move - 1] };
    const step = phase === "deal" ? { deal: null } : (await ask("choose", request, { signal })).move;
    answers.set(node, await reach(node, [step], { signal }));
  }
  await pause;
  if (!signal.aborted && phase !== "deal" && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
    update({ coming: answers.get(node) });
    await wait(SHOW_MS);
    update({ coming: null });
  }
  if (!signal.aborted) act(lines.answer, answers.get(node));
}

export function followOpponent() {
  const node = (enginesTurn() || dealIsComing()) && !lessonHere() ? state.node : null;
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
