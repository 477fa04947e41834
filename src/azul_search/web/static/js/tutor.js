// In a game against the engine, judges each move that a person makes. The engine waits, and after a mistake so does the
// game, until the person has chosen to try again or to play on.

import { ask } from "./engine.js";
import { isPlaying } from "./game.js";
import { isLive } from "./model/lines.js";
import { complain, state, update } from "./state.js";

const SPEAKS_UP = ["mistake", "blunder"];

// {node, judged, revealed}, while the tutor is at the move shown.
export const lessonHere = () =>
  state.hints.tutor && state.lesson?.node === state.node && isLive(state.lines) ? state.lesson : null;

export const endLesson = () => update({ lesson: null, walls: null });

export const revealLesson = () => update({ lesson: { ...state.lesson, revealed: true } });

// `node` follows a move that a person has just made.
export async function tutor(node) {
  if (!state.hints.tutor || !isPlaying() || !isLive(state.lines)) return;
  const lesson = { node, judged: null, revealed: false };
  update({ lesson });
  const judged = await ask("judge", { position: node.parent.view.line, move: node.step, quick: true }).catch(complain);
  if (state.lesson !== lesson) return;
  if (SPEAKS_UP.includes(judged?.verdict)) update({ lesson: { ...lesson, judged }, focus: "#tutor .primary" });
  else endLesson();
}
