// Turns each mistake of a review into a puzzle. A try is only previewed: it enters no line.

import { ask } from "./engine.js";
import { enterLine, show } from "./game.js";
import { firstAfter, judgements, mistakes } from "./review.js";
import { complain, say, state, update } from "./state.js";

export function retry(mistake) {
  show(mistake.parent);
  update({ retry: { mistake, tried: null, judged: null, revealed: false }, focus: ".table button" });
}

// A try is judged as the review judged the game's move.
async function judge(puzzle) {
  const { mistake, tried } = puzzle;
  const original = judgements().get(mistake);
  if (tried === mistake) puzzle.judged = original;
  if (tried.step === original.best) puzzle.judged = { verdict: "best", text: original.best_text };
  try {
    const game = { start: tried.parent.view.line, steps: [tried.step] };
    puzzle.judged ??= (await ask("review", { game })).moves[0];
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
  show(state.retry.mistake.parent); // which ends the preview, also if the try was the game's own move
  show(state.retry.mistake);
  update({ retry: null });
}

export function nextPuzzle() {
  const { mistake } = state.retry;
  const following = firstAfter(mistakes(judgements().get(mistake).seat), mistake);
  if (following) return retry(following);
  stopRetry();
  say("That was the last mistake.");
}
