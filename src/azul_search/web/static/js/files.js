// Games coming in and going out: new, opened, saved and shared.

import { ask } from "./api.js";
import { gameOf, inTurn, recordTo, show } from "./game.js";
import { cancelReview } from "./review.js";
import { say, state, update } from "./state.js";
import { putAside, swapWithEarlier } from "./storage.js";
import { end } from "./tree.js";

export function replaceGame(game) {
  // A random deal that nobody has played on must not push out the game that was put aside for it.
  if (state.game && (!state.game.isFresh || state.game.root.children.length)) {
    putAside();
    say("The game before is put aside.", { action: { label: "Bring it back", run: () => inTurn(swapWithEarlier) } });
  }
  cancelReview();
  update({ game, setup: null, retry: null, dialog: null });
  show(game.root);
}

// `from` is a position to play on from; without it the server deals a new game.
export async function newGame({ levels = [null, null], names = null, variant, tiebreak, autoDeal = true, from } = {}) {
  const reached = from
    ? await ask("walk", { start: from, steps: [] })
    : await ask("new", { players: levels.length, variant, tiebreak, dealt: autoDeal });
  replaceGame(gameOf(reached, { levels, names, autoDeal, isFresh: !from }));
  update({ hints: { ...state.hints, on: !levels.some(Boolean) } });
}

// Opens a game or a position, from a file or from text, which may be a link to this page.
export async function open(content) {
  const bytes = content instanceof Blob ? content : new Blob([content.replace(/^\s*https?:\S*#/, "")]);
  const { reached, names, source, cut } = await ask("open", bytes);
  replaceGame(gameOf(reached, { names, source, cutAt: cut ? reached.at(-1).view.line : null }));
}

export async function openLink() {
  const line = location.hash.slice(1);
  if (!line) return;
  history.replaceState(null, "", location.pathname); // or a reload would open it again, over the moves made since
  await open(line);
  update({ hints: { ...state.hints, on: true } });
}

export const linkTo = (node) => `${location.origin}${location.pathname}#${node.view.line}`;

export async function download(format) {
  const { text } = await ask("save", { game: recordTo(end(state.game.root)), format });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = `azul-game.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  update({ dialog: null });
}
