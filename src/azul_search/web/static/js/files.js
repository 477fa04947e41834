// Games coming in and going out: new, opened, saved and shared. None replaces another: each has its own slot.

import { gameEntry, keep, loadGame, newSlot, partsOf, slotOf } from "./autosave.js";
import { isBackup, restoreAll } from "./backup.js";
import { download } from "./dom.js";
import { ask, lineOf, startAt } from "./engine.js";
import * as library from "./library.js";
import { begin, gameOf, show } from "./model/lines.js";
import { path } from "./model/positions.js";
import { recordOf, reviewOf } from "./model/stored.js";
import { cancelReview } from "./review.js";
import { notify, state, update } from "./state.js";
import { site } from "./transport.js";

const WARNINGS_SHOWN = 4;
const ESTIMATED = /&lid=estimate\s*$/; // after the line, in a link
const CUT_OFF =
  "The link seems to be cut off, so the round, the turn or the marker may be wrong. Was all of it copied?";

function showGame({ lines, game }, slot) {
  if (state.lines) keep();
  cancelReview();
  for (const kind of ["failure", "analysis", "warning", "copy"]) notify(kind, null);
  const hints = { ...state.hints, on: state.hints.on && !game.levels.some(Boolean) };
  update({
    lines,
    game,
    slot,
    hints,
    setup: null,
    retry: null,
    drill: null,
    dialog: null,
    picked: null,
    pointed: null,
    asked: null,
  });
}

function gameEndingAt(last, details, ending) {
  const { round, lid } = path(last)[0].view.position;
  const lidUnknown = round > 1 && !Object.values(lid).some(Boolean); // as when a file or a line leaves it out
  const game = { names: null, source: null, levels: [], autoDeal: false, review: null, lidUnknown, ...details };
  return { lines: begin(last, ending), game };
}

export function startGame(root, details, slot = newSlot()) {
  showGame(gameEndingAt(root, details), slot);
  update({ hints: { ...state.hints, on: !state.game.levels.some(Boolean) } });
}

// `from` is a position to play on from; without it the engine deals a new game.
export async function newGame({ levels = [null, null], names = null, autoDeal = true, from, ...rules } = {}, options) {
  const request = { players: levels.length, variant: rules.variant, tiebreak: rules.tiebreak, dealt: autoDeal };
  const root = from ? await startAt(from, options) : lineOf(await ask("new", request, options));
  if (levels.some(Boolean)) await site?.loadEngineFor(root.view.position); // or the game would stall at its turn
  options?.signal?.throwIfAborted();
  startGame(root, { levels, names, autoDeal, ...(from && { lidUnknown: state.game.lidUnknown }) });
}

// The same players and rules, on a fresh table.
export function rematch() {
  const { variant, tiebreak, players } = state.node.view.position;
  const { levels, names, autoDeal } = state.game;
  return newGame({ levels: players.map((_, index) => levels[index] ?? null), names, autoDeal, variant, tiebreak });
}

export async function reopen(entry, options) {
  const loaded = await loadGame(entry.content, options);
  const result = reviewOf(entry);
  if (result && result !== loaded.game.review?.result) loaded.game.review = { last: gameOf(loaded.lines), result };
  // Anywhere else the engine would not answer, and the game would seem dead.
  if (loaded.game.levels.some(Boolean)) loaded.lines = show(loaded.lines, gameOf(loaded.lines));
  showGame(loaded, slotOf(entry, ...partsOf(loaded.lines, loaded.game)));
}

// Whether an entry holds this game with no step added, so that a game which is opened twice is listed once.
function isTwin({ kind, deleted, record, content }, entry) {
  if (kind !== "game" || deleted || content.details.autoDeal || content.details.levels.some(Boolean)) return false;
  return content.steps.length === entry.content.steps.length && JSON.stringify(record) === JSON.stringify(entry.record);
}

async function read(content, { lidUnknown, ...options } = {}) {
  const { reached, names, source, cut, forfeit, warnings, others } = await ask("open", new Blob([content]), options);
  const last = lineOf(reached);
  const ending = forfeit || cut ? { line: last.view.line, fields: forfeit ? { forfeit } : { cut } } : null;
  const opened = gameEndingAt(last, { names, source, ...(lidUnknown && { lidUnknown }) }, ending);
  return { opened, entry: gameEntry(opened.lines, opened.game), warnings, others };
}

// The further games go to My games, while the first one is shown.
async function addOthers(records, first) {
  const known = [first, ...(await library.list())];
  for (const [index, record] of records.entries()) {
    notify("adding", { text: `Adding game ${index + 2} of ${records.length + 1} to My games…`, stays: true });
    const { entry } = await read(JSON.stringify(record));
    if (!known.some((each) => isTwin(each, entry))) await library.put({ id: library.newId(), base: null, ...entry });
    known.push(entry);
  }
  notify("adding", { text: `The ${records.length + 1} games are in My games.` });
}

async function showRead({ opened, entry, warnings, others }, options) {
  const twin = (await library.list()).find((each) => isTwin(each, entry));
  if (twin) await reopen(twin, options);
  else showGame(opened, newSlot());
  if (warnings.length) notify("warning", { text: someOf(warnings) });
  if (others.length) addOthers(others, entry).catch((error) => notify("adding", { text: error.message }));
}

// Opens a game or a position from text, which may be a link to this page.
export async function open(text, options) {
  const [, link, content] = text.match(/^(\s*https?:\S*#)?(.*)$/s);
  const found = await read(content.replace(ESTIMATED, ""), { ...options, lidUnknown: ESTIMATED.test(content) });
  if (link && !/_starter\d/.test(content)) found.warnings.unshift(CUT_OFF);
  await showRead(found, options);
}

// Shows the first game of the files, and lists all. A file that does not open is named, and costs no other.
export async function openFiles(files, options) {
  const [games, warnings, failures] = [[], [], []];
  for (const file of files) {
    const named = (text) => (files.length > 1 ? `${file.name}: ${text}` : text);
    try {
      // It is read at once, so that one which cannot be read is not taken for an engine that is away.
      const data = await file.arrayBuffer();
      const found = isBackup(data) ? await restoreAll(data, options) : await read(data, options);
      if (found) games.push(found);
      warnings.push(...(found?.warnings.map(named) ?? []));
    } catch (error) {
      if (error.name === "AbortError") throw error;
      failures.push(named(error.message));
    }
  }
  const [first, ...rest] = games;
  if (!first && failures.length) throw new Error(someOf(failures));
  if (!first) return;
  const others = [...first.others, ...rest.flatMap(({ entry, others }) => [entry.record, ...others])];
  await showRead({ ...first, others, warnings: [...failures, ...warnings] }, options);
}

function someOf(warnings) {
  const more = warnings.length > WARNINGS_SHOWN && `And ${warnings.length - WARNINGS_SHOWN} more.`;
  return [...warnings.slice(0, WARNINGS_SHOWN), more].filter(Boolean).join("\n");
}

export async function openLink() {
  const { href, hash } = location;
  if (!hash) return;
  history.replaceState(null, "", location.pathname + location.search); // or a reload would open it again
  await open(href).catch(({ message }) => {
    throw new Error(`The link does not open. Was all of it copied?\n${message}`);
  });
  update({ hints: { ...state.hints, on: true } });
}

// The position shown, as a link and as a line. A line cannot say that its lid is an estimate, so it leaves that out.
export function shared() {
  const { line } = state.node.view;
  const isEstimate = state.game.lidUnknown && !state.drill?.shown && line.includes("_lid");
  const link = `${location.origin}${location.pathname}#${line}${isEstimate ? "&lid=estimate" : ""}`;
  return { link, line: isEstimate ? line.replace(/_lid[\d-]+/, "") : line };
}

const textOf = async (game, format, options) => (await ask("save", { game, format, fit_lid: true }, options)).text;

export async function saveGame(format, options) {
  download(`azul-game.${format}`, await textOf(recordOf(state.game, state.lines), format, options));
  update({ dialog: null });
}

export async function exportEntry({ kind, title, record }, options) {
  const text = kind === "game" ? await textOf(record, "json", options) : `${JSON.stringify(record)}\n`;
  download(`${title || `azul-${kind}`}.json`, text);
}
