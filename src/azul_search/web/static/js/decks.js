// Each player's deck of drills, in localStorage. Only the engine looks inside one.

import { ask } from "./engine.js";
import { list, readLocal, writeLocal } from "./library.js";
import { notify } from "./state.js";

const KEY = "azul-board-2-decks";
const REFUSED = "This browser's storage is full or refused, so your progress in the drills is only in this tab.";

let unsaved = {};
let queue = Promise.resolve();

export const readDecks = () => ({ ...JSON.parse(readLocal("localStorage", KEY)), ...unsaved });

// `change(decks)` gives a reply with an `owner` and their new `deck`, or with all `decks`.
// Changes go one at a time, so that none is lost.
export function changeDeck(change) {
  const changed = queue.then(async () => {
    const reply = await change(readDecks());
    unsaved = { ...unsaved, ...(reply.decks ?? { [reply.owner]: reply.deck }) };
    const isSaved = writeLocal("localStorage", KEY, JSON.stringify(readDecks()));
    if (isSaved) unsaved = {};
    notify("decks", isSaved ? null : { text: REFUSED });
    return reply;
  });
  queue = changed.catch(() => {});
  return changed;
}

// The oldest first, and those that are deleted last.
export async function gamesWithMoves() {
  const games = (await list()).filter(({ kind, summary }) => kind === "game" && summary.moves);
  return games.sort((a, b) => Boolean(a.deleted) - Boolean(b.deleted) || a.created - b.created);
}

// Moves the drills of renamed players, and drops those of the `erased` records.
export function sortDecks(erased = []) {
  return changeDeck(async (decks) => {
    if (!Object.keys(decks).length) return { decks };
    return ask("sort-decks", { decks, erased, records: (await gamesWithMoves()).map(({ record }) => record) });
  });
}

// Takes in a deck from a backup. A drill that is here already keeps its progress.
export function addDeck(owner, added) {
  const joined = (decks) => ask("join-decks", { deck: Object.hasOwn(decks, owner) ? decks[owner] : null, added });
  return changeDeck(async (decks) => ({ ...(await joined(decks)), owner }));
}
