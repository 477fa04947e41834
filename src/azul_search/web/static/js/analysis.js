// Keeps one search running on the position shown, and remembers the finished ones.

import { ask } from "./engine.js";
import { endsAt } from "./game.js";
import { enginesTurn } from "./opponent.js";
import { complain, notify, state, update } from "./state.js";
import { lessonHere } from "./tutor.js";

const finished = new WeakMap(); // node -> Map of a question's text -> its reply
let running = null; // {node, key, controller}

const askedHere = () => (state.asked?.node === state.node ? state.asked : null);

// Asks about this position only, even with hints off: for a `hint`, the `threat`, or to `compare` a move.
export function askHere(question) {
  update({ asked: { ...askedHere(), node: state.node, ...question }, picked: null, pointed: null, walls: null });
}

export const toggleThreat = () => state.node.view.threat && askHere({ threat: !askedHere()?.threat });

export function setHints(changes) {
  update({ hints: { ...state.hints, ...changes }, asked: null, pointed: null, walls: null });
}

// The hint for the player to move, once there is one.
export function bestHere() {
  const { analysis, node } = state;
  return (analysis?.node === node && !analysis.threat && analysis.reply?.moves[0]) || null;
}

async function analyse(node, { threat, compare }, signal) {
  const report = (changes) => {
    if (signal.aborted) return;
    if (changes.reply) notify("analysis", null);
    update({ analysis: { ...state.analysis, ...changes } });
  };
  const remembered = finished.get(node) ?? finished.set(node, new Map()).get(node);
  const find = async (route, request, slot) => {
    const key = JSON.stringify(request);
    const onPartial = (reply) => report({ [slot]: reply });
    if (!remembered.has(key)) remembered.set(key, await ask(route, request, { signal, onPartial }));
    report({ [slot]: remembered.get(key) });
    return remembered.get(key);
  };
  const position = (threat ? node.view.threat : node.view).line;
  const hint = (fields, slot) => find("hint", { position, time_ms: state.hints.timeMs, ...fields }, slot);
  try {
    const { best, moves } = await hint({ top: state.hints.top }, "reply");
    if (!compare || threat || compare === best) return;
    const listed = moves.find(({ move }) => move === compare);
    const [better, worse] = listed
      ? [moves[0], listed]
      : (await hint({ top: 2, only: [best, compare] }, "compared")).moves;
    if (worse && worse.standing !== "equal")
      await find("why", { position, better: better.move, worse: worse.move }, "why");
  } finally {
    report({ running: false });
  }
}

export function followAnalysis() {
  const { node, hints } = state;
  const asked = askedHere();
  const isIdle =
    state.setup ||
    state.puzzle ||
    state.reviewing ||
    lessonHere() ||
    enginesTurn() ||
    endsAt(node) ||
    !node.view.moves.length;
  const question = { threat: Boolean(asked?.threat), compare: asked?.compare };
  const isWanted = hints.on || asked?.hint || asked?.threat;
  const key = !isIdle && isWanted ? JSON.stringify([hints.timeMs, hints.top, question]) : null;
  if (running?.node === node && running.key === key) return;
  running?.controller.abort();
  running = { node, key, controller: new AbortController() };
  update({ analysis: key && { node, ...question, reply: null, compared: null, why: null, running: true } });
  const again = () => {
    running = null;
    update();
  };
  const fail = (error) => complain(error, again, { kind: "analysis" });
  if (key) analyse(node, question, running.controller.signal).catch(fail);
  else notify("analysis", null);
}
