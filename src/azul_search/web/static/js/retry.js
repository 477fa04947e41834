// Turns each mistake of a review into a puzzle. A try is only previewed: it enters no line.

import { ask } from "./engine.js";
import { enterLine, show } from "./game.js";
import { examine, judgements, mistakes } from "./review.js";
import { complain, say, state, update } from "./state.js";

// `first` is the mistake that the user began with.
export function retry(mistake, first = mistake) {
  show(mistake.parent);
  const puzzle = { mistake, first, tried: null, judged: null, revealed: false };
  update({ retry: puzzle, walls: null, focus: ".table button" });
}

export const tryAgain = () => retry(state.retry.mistake, state.retry.first);

// All of the player's mistakes, from the one that the user began with to the game's end, and then the earlier ones.
export function puzzles() {
  const { mistake, first } = state.retry;
  const all = mistakes(judgements().get(mistake).seat);
  const start = all.indexOf(first);
  return [...all.slice(start), ...all.slice(0, start)];
}

// The game's own move keeps the review's verdict. Any other is searched beside the review's best move.
async function judge(puzzle) {
  const { mistake, tried } = puzzle;
  const original = judgements().get(mistake);
  try {
    const request = { position: tried.parent.view.line, move: tried.step, rivals: [original.best] };
    puzzle.judged = tried === mistake ? original : await ask("judge", request);
  } catch (error) {
    complain(error, () => judge(puzzle));
  }
  update({ focus: "#retry .primary" });
}

export async function tryMove(move) {
  const puzzle = state.retry;
  puzzle.tried = await enterLine(state.node, [move]);
  if (puzzle.tried) judge(puzzle);
}

export function reveal() {
  tryAgain();
  update({ retry: { ...state.retry, revealed: true }, focus: "#retry .primary" });
}

export function stopRetry() {
  examine(state.retry.mistake);
  update({ retry: null, walls: null });
}

export function nextPuzzle() {
  const [{ mistake, first }, all] = [state.retry, puzzles()];
  const following = all[all.indexOf(mistake) + 1];
  if (following) return retry(following, first);
  stopRetry();
  say("That was the last mistake.");
}
