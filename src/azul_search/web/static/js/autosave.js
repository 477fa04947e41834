// Keeps this tab's game and draft in My games, and remembers where the tab was.
// A slot is {id, base, kept}: an entry's id, the revision that was read, and what was last written there.

import { reach, startAt } from "./engine.js";
import * as library from "./library.js";
import { endingAt, gameOf, inGame } from "./model/lines.js";
import { path, stepsTo } from "./model/positions.js";
import { pack, recordOf, unpack } from "./model/stored.js";
import { notify, state } from "./state.js";

const TAB = "azul-board-2-tab";
const HINTS = "azul-board-2-hints";

let noted = null;

export const newSlot = (...kept) => ({ id: library.newId(), base: null, kept });
// A game is stored again when one of these changes. It must not open in a side line that was left.
export const partsOf = (lines, game) => [lines.history, game, inGame(lines, lines.preview?.back ?? lines.at)];
export const slotOf = (entry, ...kept) => ({ id: entry.id, base: entry.revision, kept });

// What My games shows of a position, which may be half entered.
function summaryOf({ round, variant, factories, players }, more) {
  const [scores, walls] = [players.map(({ score }) => score ?? 0), players.map(({ wall }) => wall)];
  return { round, variant, factories, scores, walls, ...more };
}

export function gameEntry(lines, game) {
  const last = gameOf(lines);
  const record = recordOf(game, lines);
  const isOver = Boolean(last.view.result || endingAt(lines, last));
  const moves = record.steps.filter((step) => typeof step === "string").length;
  const summary = summaryOf(last.view.position, { names: game.names, moves, isOver });
  return { kind: "game", summary, record, content: pack(lines, game) };
}

export function draftEntry(history) {
  const { draft } = history.present;
  return { kind: "draft", summary: summaryOf(draft), record: draft, content: history };
}

export async function loadGame(content, options) {
  return unpack(content, await startAt(content.start, options), (node, steps) => reach(node, steps, options));
}

async function store(slot, parts, entryOf) {
  if (parts.every((part, index) => part === slot.kept[index])) return;
  slot.kept = parts;
  const id = await library.put({ id: slot.id, base: slot.base, ...entryOf() });
  if (!id || id === slot.id) return;
  slot.id = id;
  notify("copy", { text: "Another tab has changed this game too. Both versions are in My games." });
}

export function keep() {
  const { lines, game, slot, setup, retry, drill, studying, reviewing, hints } = state;
  store(slot, partsOf(lines, game), () => gameEntry(lines, game));
  if (setup?.whole) store(setup.slot, [setup.history], () => draftEntry(setup.history));
  const tab = JSON.stringify({
    game: slot.id,
    end: stepsTo(gameOf(lines)),
    at: stepsTo(lines.at),
    preview: lines.preview && { last: stepsTo(lines.preview.last), back: stepsTo(lines.preview.back) },
    draft: setup?.whole && setup.slot.id,
    dealing: setup?.whole === false,
    retry: retry && path(retry.mistake).length - 1,
    drill: drill && { owner: drill.owner, player: drill.player },
    studying: Boolean(studying),
    reviewing: reviewing && { isDeep: reviewing.isDeep },
    hints,
  });
  if (tab === noted) return;
  noted = tab;
  library.writeLocal("sessionStorage", TAB, tab);
  library.writeLocal("localStorage", HINTS, JSON.stringify(hints));
}

// Where this tab was before a reload. A new tab has only the hints' settings.
export function lastVisit() {
  const hints = JSON.parse(library.readLocal("localStorage", HINTS));
  return JSON.parse(library.readLocal("sessionStorage", TAB)) ?? { hints };
}
