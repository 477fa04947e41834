// Reviews all of My games, each once, and has the engine sum a player up.

import { changeDeck, gamesWithMoves, sortDecks } from "./decks.js";
import { ask } from "./engine.js";
import { amendGame } from "./game.js";
import * as library from "./library.js";
import { gameOf } from "./model/lines.js";
import { playOf, recordOf, reviewOf } from "./model/stored.js";
import { reviewRequest } from "./review.js";
import { complain, notify, say, state, update } from "./state.js";

const PLAYER = "azul-board-2-player";

// The games with a move to judge, the oldest first. A copy does not count, whatever its names.
async function playedGames() {
  const entries = (await gamesWithMoves()).filter(({ deleted }) => !deleted);
  const { games } = await ask("distinct-games", { records: entries.map(({ record }) => record) });
  return games.map(({ index, names }) => ({ ...entries[index], names }));
}

export const titleOf = ({ title, created }) =>
  title || new Date(created).toLocaleDateString("en", { month: "short", day: "numeric", year: "numeric" });

// Gives the dialog `findings`: {games, reviewed}, and once there is a review {profile, marked, owner, counts}.
export async function sumUp(dialog, player = dialog.player ?? library.readLocal("localStorage", PLAYER)) {
  const turn = {};
  Object.assign(dialog, { turn, player });
  try {
    await sortDecks();
    const games = await playedGames();
    const reviewed = games.filter(reviewOf);
    const request = {
      games: reviewed.map((entry) => ({ names: entry.names, title: titleOf(entry), review: reviewOf(entry) })),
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
  const result = await ask("review", reviewRequest(record), options);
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
    const games = await playedGames().catch((error) => complain(error) ?? []);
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
