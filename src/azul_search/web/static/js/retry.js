// Turns each mistake of a review into a puzzle. A try is only previewed: it enters no line.

import { ask } from "./engine.js";
import { enterLine, show } from "./game.js";
import { examine, firstAfter, judgements, mistakes } from "./review.js";
import { complain, say, state, update } from "./state.js";

export function retry(mistake) {
  show(mistake.parent);
  update({ retry: { mistake, tried: null, judged: null, revealed: false }, walls: null, focus: ".table button" });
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
  retry(state.retry.mistake);
  update({ retry: { ...state.retry, revealed: true }, focus: "#retry .primary" });
}

export function stopRetry() {
  examine(state.retry.mistake);
  update({ retry: null });
}

export function nextPuzzle() {
  const { mistake } = state.retry;
  const following = firstAfter(mistakes(judgements().get(mistake).seat), mistake);
  if (following) return retry(following);
  stopRetry();
  say("That was the last mistake.");
}
