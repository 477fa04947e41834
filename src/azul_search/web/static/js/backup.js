// One file with all that this browser keeps: every entry of My games, whole, and each player's drills.

import { draftEntry, gameEntry, keep, loadGame } from "./autosave.js";
import { addDeck, readDecks } from "./decks.js";
import { download } from "./dom.js";
import * as library from "./library.js";
import { notify, state, update } from "./state.js";
import { counted } from "./words.js";

const FORMAT = "azul-board-backup";
const VERSION = 1;
const HEAD_BYTES = 200;

export const isBackup = (data) => new TextDecoder().decode(data.slice(0, HEAD_BYTES)).includes(`"${FORMAT}"`);

export async function exportAll() {
  keep();
  const entries = (await library.list()).map(
    ({ id, revision, kind, title, deleted, created, updated, content, review }) => ({
      id,
      revision,
      kind,
      title,
      deleted,
      created,
      updated,
      content,
      review,
    }),
  );
  const backup = { format: FORMAT, version: VERSION, entries, decks: readDecks() };
  download(`azul-my-games-${new Date().toISOString().slice(0, 10)}.json`, `${JSON.stringify(backup)}\n`);
}

function parsed(data) {
  let backup;
  try {
    backup = JSON.parse(new TextDecoder().decode(data));
  } catch ({ message }) {
    throw new Error(`This copy of My games is damaged or cut off. ${message}`);
  }
  if (backup.version > VERSION) throw new Error("This copy of My games is from a later release of the board.");
  if (!Array.isArray(backup.entries)) throw new Error("This copy of My games has no list of entries.");
  return backup;
}

// A game is played through, so that only what will open enters the list.
async function rebuilt({ kind, content, title, deleted, created, updated, review }, options) {
  const loaded = kind === "game" && (await loadGame(content, options));
  const time = (value) => new Date(value).getTime() || Date.now();
  const fields = loaded ? gameEntry(loaded.lines, loaded.game) : draftEntry(content);
  return {
    ...fields,
    title: String(title ?? ""),
    deleted: Boolean(deleted),
    created: time(created),
    updated: time(updated),
    review,
  };
}

// Adds what is missing, and replaces nothing: an entry that has changed since comes back beside the present one.
export async function restoreAll(data, options) {
  const { entries, decks } = parsed(data);
  const present = new Map((await library.list()).map(({ id, revision }) => [id, revision]));
  let [added, damaged] = [0, 0];
  try {
    for (const [index, entry] of entries.entries()) {
      notify("adding", { text: `Restoring ${index + 1} of ${entries.length}…`, stays: true });
      const fields = await rebuilt(entry ?? {}, options).catch(() => null);
      options?.signal?.throwIfAborted();
      if (!fields) {
        damaged++;
        continue;
      }
      const id = present.has(entry.id) ? `${entry.id}+${entry.revision}` : String(entry.id);
      if (present.get(entry.id) === entry.revision || present.has(id)) continue;
      await library.restore({ ...fields, id, revision: entry.revision });
      added++;
    }
    for (const [owner, deck] of Object.entries(decks ?? {})) await addDeck(owner, deck).catch(() => damaged++);
  } finally {
    notify("adding", null);
  }
  const there = entries.length > added + damaged ? " The others were here already." : "";
  const left = damaged ? ` Left out as damaged: ${damaged}.` : "";
  notify("adding", { text: `Restored ${counted(added, "game")} to My games.${there}${left}` });
  if (state.dialog?.name !== "library") update({ dialog: null });
}
