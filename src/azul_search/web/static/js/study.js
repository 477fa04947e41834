// Reviews all of My games, each once, and has the engine sum a player up.

import { changeDeck } from "./decks.js";
import { ask } from "./engine.js";
import { amendGame } from "./game.js";
import * as library from "./library.js";
import { gameOf } from "./model/lines.js";
import { playOf, recordOf, reviewOf } from "./model/stored.js";
import { notify, say, state, update } from "./state.js";

const PLAYER = "azul-board-2-player";

// A game that was saved and opened again, or left behind by another tab, must not count twice. Of copies the longest
// stays, and then one that has a review. In sorted order a game comes right before those that go on from it.
function withoutCopies(games) {
  const keyed = games.map((entry) => {
    const { names, start, steps } = entry.record;
    return { entry, key: JSON.stringify([names, start, ...steps]).replace(/]$/, ","), rank: reviewOf(entry) ? 1 : 0 };
  });
  keyed.sort((a, b) =>
    a.key === b.key ? a.rank - b.rank || b.entry.created - a.entry.created : a.key < b.key ? -1 : 1,
  );
  return keyed.filter(({ key }, index) => !keyed[index + 1]?.key.startsWith(key)).map(({ entry }) => entry);
}

// The games with a move to judge, the oldest first.
async function playedGames() {
  const games = (await library.list()).filter(
    ({ kind, deleted, summary }) => kind === "game" && !deleted && summary.moves,
  );
  return withoutCopies(games).sort((a, b) => a.created - b.created);
}

// Gives the dialog `findings`: {games, reviewed}, and once there is a review {profile, owner, counts}.
export async function sumUp(dialog, player = dialog.player ?? library.readLocal("localStorage", PLAYER)) {
  const turn = {};
  Object.assign(dialog, { turn, player });
  try {
    const games = await playedGames();
    const reviewed = games.filter(reviewOf);
    const request = {
      games: reviewed.map((entry) => ({ names: entry.record.names, review: reviewOf(entry) })),
      player,
    };
    const { signal } = dialog.controller;
    const found = reviewed.length && (await changeDeck((decks) => ask("profile", { ...request, decks }, { signal })));
    if (dialog.turn === turn) dialog.findings = { games, reviewed, ...found };
  } catch (error) {
    dialog.error = error.message;
  }
  update();
}

export function choosePlayer(dialog, player) {
  library.writeLocal("localStorage", PLAYER, player);
  sumUp(dialog, player);
}

// The review goes beside the entry's content, so the list keeps its order and no tab finds its game changed.
async function reviewEntry({ id, record }, options) {
  const result = await ask("review", { game: record, fit_lid: true }, options);
  await library.amend(id, { review: { of: playOf(record), result } });
  const last = gameOf(state.lines);
  const isOpen = state.slot.id === id && playOf(recordOf(state.game, state.lines)) === playOf(record);
  if (isOpen && state.game.review?.last !== last && !state.retry) amendGame({ review: { last, result } });
}

export async function startStudy() {
  if (state.studying) return;
  const studying = { done: 0, total: 0, share: 0, controller: new AbortController() };
  const { signal } = studying.controller;
  const report = (changes) => signal.aborted || update({ studying: Object.assign(studying, changes) });
  const tried = new Set();
  notify("study", null); // a game that was left out gets another try
  report();
  // The list is read again for each game: games come and go meanwhile, and another tab may be reviewing too.
  while (!signal.aborted) {
    const games = await playedGames();
    const due = games.filter((entry) => !reviewOf(entry) && !tried.has(entry.id));
    if (!due.length) break;
    report({ done: games.length - due.length, total: games.length, share: 0 });
    tried.add(due[0].id);
    try {
      await reviewEntry(due[0], { signal, onPartial: ({ done, total }) => report({ share: done / total }) });
    } catch (error) {
      if (!signal.aborted) notify("study", { text: `A game could not be reviewed, and is left out. ${error.message}` });
    }
    if (state.dialog?.name === "learn") await sumUp(state.dialog);
  }
  if (signal.aborted) return;
  update({ studying: null });
  if (state.dialog?.name !== "learn") say("The review of your games is done. Learn shows what it found.");
}

export function stopStudy() {
  state.studying?.controller.abort();
  update({ studying: null });
}
