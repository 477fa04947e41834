// Turns each mistake of a review into a puzzle.

import { search } from "./api.js";
import { show } from "./game.js";
import { firstAfter, judgements, mistakes } from "./review.js";
import { complain, say, state, update } from "./state.js";

export function retry(mistake) {
  show(mistake.parent);
  update({ retry: { mistake, tried: null, judged: null, revealed: false }, focus: ".table button" });
}

// A try is judged as the review judged the game's move.
export async function judgeTry(tried) {
  const puzzle = state.retry;
  const original = judgements().get(puzzle.mistake);
  puzzle.tried = tried;
  if (tried === puzzle.mistake) puzzle.judged = original;
  if (tried.step === original.best) puzzle.judged = { verdict: "best", text: original.best_text };
  update();
  try {
    const game = { start: tried.parent.view.line, steps: [tried.step] };
    puzzle.judged ??= (await search("review", { game })).moves[0];
  } catch (error) {
    complain(error);
  }
  update({ focus: "#retry .primary" });
}

export function reveal() {
  retry(state.retry.mistake);
  update({ retry: { ...state.retry, revealed: true }, focus: "#retry .primary" });
}

export function stopRetry() {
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
