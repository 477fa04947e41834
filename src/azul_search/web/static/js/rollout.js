// Plays moves of the position shown out to the game's end. Leaving the position stops it, and it keeps what it has.
// A rollout is {node, only, games, reply, running, controller}: `games` is how many are wanted for each move.

import { ask } from "./engine.js";
import { complain, state, update } from "./state.js";

const GROWTH = 4; // which halves the errors

const rollouts = new WeakMap(); // by node
let latest = null;

export const rolloutHere = () => rollouts.get(state.node);

export const gamesPlayed = (reply) => Math.max(0, ...(reply?.moves.map(({ games }) => games) ?? []));

export function stopRollout() {
  if (!latest?.running) return;
  latest.running = false;
  latest.controller.abort();
  update();
}

// The same seed plays the same games again, so an `earlier` reply stays until it is overtaken.
export async function rollOut(only, games = state.about.rollout_games.first, earlier = null) {
  const { node } = state;
  stopRollout();
  const rollout = { node, only, games, reply: earlier, running: true, controller: new AbortController() };
  latest = rollout;
  rollouts.set(node, rollout);
  update();
  const take = (reply) => {
    if (gamesPlayed(reply) >= gamesPlayed(rollout.reply)) rollout.reply = reply;
    update();
  };
  try {
    const options = { signal: rollout.controller.signal, onPartial: take };
    const reply = await ask("rollout", { position: node.view.line, only, games }, options);
    rollout.isWhole = !reply.stopped;
    take(reply);
  } catch (error) {
    complain(error);
  }
  rollout.running = false;
  update();
}

// A rollout of these moves that is there already is never thrown away. It goes on if it was stopped.
export function showRollout(only) {
  const rollout = rolloutHere();
  if (rollout?.only.length !== only.length || !only.every((move) => rollout.only.includes(move))) return rollOut(only);
  if (!rollout.isWhole && !rollout.running) return rollOut(rollout.only, rollout.games, rollout.reply);
  update({ focus: "#rollout" });
}

// A rollout that ended by itself before its games were played has found a clear leader, or nothing to deal.
export const isSettled = ({ isWhole, reply, games }) => isWhole && gamesPlayed(reply) < games;

export const gamesNext = ({ isWhole, games }) =>
  isWhole ? Math.min(GROWTH * games, state.about.rollout_games.most) : games;

export function closeRollout() {
  stopRollout();
  rollouts.delete(state.node);
  update();
}

export function followRollout() {
  const { analysis } = state;
  if (latest?.node !== state.node || !analysis || analysis.threat) stopRollout();
}
