// Edits a position, or just a deal. The cursor stands on a field, named by its JSON Pointer, and a colour goes there.
// Anything may be entered: the engine says what is wrong, and where.
//
// `state.setup.history` is of {draft, names, cursor, edited, spare}: `edited` is the field that was set last, and
// `spare` has the boards and factories that a smaller count has put away. A cursor is {field, space, placed}: `placed`
// lists the spaces filled since it came there. It `hasMovedOn` if the last colour filled a factory.

import { keep, newSlot, slotOf } from "./autosave.js";
import { ask, lineOf, walkFrom } from "./engine.js";
import { startGame } from "./files.js";
import { advance, amendGame, correctDeal, dealAfter, show } from "./game.js";
import * as history from "./model/history.js";
import { path } from "./model/positions.js";
import { say, state, update } from "./state.js";
import { colourName, colours, playerName, range } from "./words.js";

const EMPTY_ROW = ".....";
const FIRST = { field: "/factories/0", space: null, placed: [] };

const emptyBoard = () => ({ score: 0, lines: range(5).map(() => ""), wall: range(5).map(() => EMPTY_ROW), floor: "" });
const unknownLid = () => Object.fromEntries(colours().map((colour) => [colour, null]));
const kindOf = (field) => field.match(/factories|center|lines|wall|floor/)[0];
const rowOf = (field) => Number(field.split("/").at(-1));
const within = (value, field) =>
  field
    .split("/")
    .slice(1)
    .reduce((part, key) => part[key], value);

export const draft = () => state.setup.history.present.draft;
export const cursor = () => state.setup.cursor;
export const valueAt = (field) => within(draft(), field);
export const isLidUnknown = () => Object.values(draft().lid).every((count) => count === null);
// In round 1 the lid is known to be empty, unless tiles of the deal are missing from the table.
export const isLidEstimated = ({ round, lid }) => isLidUnknown() && (round > 1 || Object.values(lid).some(Boolean));
export const isFullDeal = () => draft().factories.every((tiles) => tiles.length === state.about.factory_size);

// The numbers of the factories that are begun but not full, which a real table has only when the tiles run out.
export function shortFactories() {
  const isShort = (tiles) => tiles && tiles.length < state.about.factory_size;
  return range(draft().factories.length).filter((number) => isShort(draft().factories[number - 1]));
}

function setHistory(changed) {
  Object.assign(state.setup, { history: changed, doubted: false });
  const { whole, over } = state.setup;
  if (!whole) amendGame({ typedDeal: { line: state.node.view.line, factories: draft().factories, over } });
  check();
}

// Each edit is made on a copy, so that it can be undone.
function edit(change) {
  const { history: before } = state.setup;
  const next = structuredClone(before.present);
  change(next.draft, next);
  setHistory(history.record(before, { ...next, cursor: cursor() }));
}

function travel(moved, place) {
  if (moved === state.setup.history) return;
  setHistory(moved);
  moveCursor(fields().includes(place?.field) ? place.field : FIRST.field);
}

export const undoEdit = () => travel(history.undo(state.setup.history), state.setup.history.present.cursor);
export const redoEdit = () => travel(history.redo(state.setup.history), state.setup.history.future[0]?.cursor);

export function setValue(field, value) {
  const cut = field.lastIndexOf("/");
  edit((position, next) => {
    within(position, field.slice(0, cut))[field.slice(cut + 1)] = value;
    if (field === "/to_move") position.starter = undefined;
    next.edited = field;
  });
}

function begin(edits, slot, focus) {
  const setup = { history: edits, whole: Boolean(slot), slot, cursor: FIRST, error: null, view: null };
  update({ setup, picked: null, pointed: null, dialog: null, toast: null, focus: `[data-field="${FIRST.field}"]` });
  // On a touch screen, a list that gets the focus may open by itself.
  if (focus && matchMedia("(hover: hover)").matches) update({ focus });
  check();
}

// A draft enters My games with its first edit.
function beginPosition(position, { names = null, focus }) {
  const edits = history.startHistory({ draft: position, names, cursor: null });
  begin(edits, newSlot(edits), focus);
}

function emptied({ variant, tiebreak, factories, players }) {
  const table = { factories: factories.map(() => ""), center: "", marker: "center" };
  return { variant, tiebreak, round: 1, to_move: 1, ...table, players: players.map(emptyBoard), lid: unknownLid() };
}

export const setUpPosition = () => beginPosition(emptied(state.node.view.position), { focus: "#setup-players" });

export function editPosition() {
  const { bag: _, ...position } = state.node.view.position; // the bag is whatever remains
  const { lidUnknown, names } = state.game;
  beginPosition(lidUnknown ? { ...position, lid: unknownLid() } : position, { names: state.drill ? null : names });
}

export function reopenDraft(entry) {
  if (state.lines) keep();
  begin(entry.content, slotOf(entry, entry.content));
}

export const clear = () => {
  edit((position, next) => Object.assign(next, { draft: emptied(position), spare: null }));
  moveCursor(FIRST.field);
};

export const forgetLid = () => setValue("/lid", unknownLid());

// It opens with what was typed here before, unless another deal has been made since: then that is the one to correct.
export function enterDeal(filled = dealAfter(state.node)?.step.deal) {
  const { line, position } = state.node.view;
  const [{ typedDeal }, over] = [state.game, filled?.join()];
  const isTyped = typedDeal?.line === line && (!filled || typedDeal.over === over);
  const factories = isTyped ? typedDeal.factories : (filled ?? position.factories);
  begin(history.startHistory({ draft: { ...position, factories }, cursor: null }), null);
  state.setup.over = over;
  const unfilled = factories.findIndex((tiles) => tiles.length < state.about.factory_size);
  moveCursor(`/factories/${Math.max(0, unfilled)}`);
}

export function editDeal(deal) {
  show(deal.parent);
  enterDeal();
}

export function closeSetup() {
  const { setup } = state;
  update({ setup: null });
  if (!setup?.history.past.length) return;
  if (!setup.whole) return say("What you typed is kept for this deal.");
  say("The draft is in My games.", { label: "Go on with it", run: () => update({ setup, toast: null }) });
}

// Sets how many boards or factories there are. Those put away come back when the count rises again.
function resize(next, part, count, empty) {
  const all = Object.assign([...(next.spare?.[part] ?? [])], next.draft[part]);
  next.spare = { ...next.spare, [part]: all };
  next.draft[part] = range(count).map((number) => all[number - 1] ?? empty());
}

export function setFactoryCount(count) {
  edit((_, next) => resize(next, "factories", count, () => ""));
  state.setup.cursor = FIRST;
}

export function setPlayerCount(count) {
  edit((position, next) => {
    resize(next, "players", count, emptyBoard);
    resize(next, "factories", state.about.factories[count], () => "");
    // A seat that goes takes its turn and its marker along, unless they have been given to another since.
    for (const [key, otherwise] of Object.entries({ marker: "center", to_move: 1, starter: undefined })) {
      const seat = position[key] === otherwise ? (next.spare[key] ?? otherwise) : position[key];
      [position[key], next.spare[key]] = seat > count ? [otherwise, seat] : [seat, null];
    }
  });
  state.setup.cursor = FIRST;
}

// The fields that take tiles, in the order that the cursor visits them.
function fields() {
  const factories = draft().factories.map((_, index) => `/factories/${index}`);
  const parts = [...["lines", "wall"].flatMap((part) => range(5).map((row) => `${part}/${row - 1}`)), "floor"];
  const boards = draft().players.flatMap((_, index) => parts.map((part) => `/players/${index}/${part}`));
  return state.setup.whole ? [...factories, "/center", ...boards] : factories;
}

export function placeCursor(field, space = null) {
  state.setup.cursor = { field, space, placed: field === cursor().field ? cursor().placed : [] };
  update();
}

function moveCursor(field, space = null) {
  placeCursor(field, space);
  update({ focus: `[data-field="${field}"]` });
}

export function stepCursor(direction) {
  const all = fields();
  moveCursor(all[all.indexOf(cursor().field) + direction] ?? cursor().field);
}

// Right after a factory's fourth colour the cursor has moved on by itself, so a key that parts two factories is spent.
export function takeSeparator() {
  const { hasMovedOn, field } = cursor();
  if (hasMovedOn && !cursor().placed.length) placeCursor(field); // past a deal's last factory it stays
  return Boolean(hasMovedOn);
}

// 0 is an empty factory, as in a position's line.
export function skipFactory() {
  if (kindOf(cursor().field) !== "factories") return;
  if (valueAt(cursor().field)) setValue(cursor().field, "");
  stepCursor(1);
  cursor().hasMovedOn = true;
}

// Takes text such as "BBYY RRKK 0 …" as factories, from the cursor's on if they fit there. False for any other text.
export function pasteTiles(text) {
  const tiles = new RegExp(`[${colours().join("")}]{1,${state.about.factory_size}}|\\b0\\b`, "g");
  const [letters, { factories }, { field }] = [text.toUpperCase(), draft(), cursor()];
  const groups = letters.match(tiles)?.map((group) => group.replace("0", ""));
  if (!groups || /[\p{L}\p{N}_]/u.test(letters.replace(tiles, ""))) return false;
  if (kindOf(field) !== "factories" && /^\s*[A-Z]+\s*$/.test(letters)) {
    for (const colour of groups.join("")) putColour(colour);
  } else if (groups.length > factories.length) {
    say(`That is ${groups.length} factories, and this table has ${factories.length}.`);
  } else {
    const first = kindOf(field) === "factories" && rowOf(field) + groups.length <= factories.length ? rowOf(field) : 0;
    const pasted = factories.map((old, index) => groups[index - first] ?? old);
    setValue("/factories", pasted);
  }
  return true;
}

function setWall(field, column, colour) {
  const row = [...valueAt(field)];
  row[column] = row[column] === colour ? "." : colour;
  const others = cursor().placed.filter((each) => each !== column);
  state.setup.cursor = { ...cursor(), placed: row[column] === "." ? others : [...others, column] };
  setValue(field, row.join(""));
}

// A click on a space, or its number typed. On a line it says how many tiles, and on a wall which column.
export function chooseSpace(field, number) {
  const kind = kindOf(field);
  const tiles = valueAt(field);
  moveCursor(field);
  if (kind === "wall") {
    const pattern = draft().variant === "standard" && state.about.wall[rowOf(field)];
    if (tiles[number - 1] !== ".") setWall(field, number - 1, ".");
    else if (pattern) setWall(field, number - 1, pattern[number - 1]);
    if (!pattern) moveCursor(field, number);
  } else if (kind === "lines" && number <= rowOf(field) + 1) {
    moveCursor(field, number);
  }
}

// A click on a tile of a factory or a floor: the next colour takes its place. Without `number` it was beside them.
export function chooseTile(field, number = null) {
  moveCursor(field, number);
  cursor().placed = [];
}

// The tile that the next colour takes the place of, if any. A full factory is typed over from its first.
export function tileToReplace() {
  const { field, space, hasMovedOn, placed } = cursor();
  const { length } = valueAt(field);
  if (space) return space <= length ? space : null;
  return kindOf(field) === "factories" && length === state.about.factory_size && !(hasMovedOn && placed.length)
    ? 1
    : null;
}

const replaced = (tiles, number, colour) => tiles.slice(0, number - 1) + colour + tiles.slice(number);

// The cursor goes round the tiles that are typed over, and on to the next field once the factory is filled anew.
function putInFactory(field, colour) {
  const [size, tiles] = [state.about.factory_size, valueAt(field)];
  const number = tileToReplace() ?? tiles.length + 1;
  if (number > size) return; // past a deal's last factory
  const placed = [...cursor().placed, number];
  setValue(field, replaced(tiles, number, colour));
  const isFilled = tiles.length < size ? number === size : placed.length >= size;
  moveCursor(field, number <= tiles.length ? (number % size) + 1 : null);
  cursor().placed = placed;
  if (!isFilled) return;
  stepCursor(1);
  cursor().hasMovedOn = true;
}

export function putColour(colour) {
  const { field, space } = cursor();
  const kind = kindOf(field);
  const tiles = valueAt(field);
  if (kind === "factories") return putInFactory(field, colour);
  const wrong = kind === "floor" && tileToReplace();
  moveCursor(field, kind === "wall" ? space : null); // a gray space stays chosen, so that a wrong colour can be put right
  if (kind === "wall") {
    const home = draft().variant === "standard" ? state.about.wall[rowOf(field)].indexOf(colour) : tiles.indexOf(".");
    if (space || home >= 0) setWall(field, space ? space - 1 : home, colour);
  } else if (kind === "lines") {
    const count = space ?? (tiles[0] === colour ? tiles.length + 1 : tiles.length || 1);
    setValue(field, colour.repeat(Math.min(count, rowOf(field) + 1)));
  } else if (wrong) {
    setValue(field, replaced(tiles, wrong, colour));
  } else if (kind === "center" || tiles.length < state.about.floor.length) {
    setValue(field, tiles + colour);
  }
}

// Takes off the tile that was put last.
export function erase() {
  const { field, space, placed } = cursor();
  const tiles = valueAt(field);
  if (space <= tiles.length && space && ["factories", "floor"].includes(kindOf(field))) {
    setValue(field, tiles.slice(0, space - 1) + tiles.slice(space));
  } else if (kindOf(field) === "wall") {
    const column = space ? space - 1 : (placed.at(-1) ?? tiles.search(/[A-Z]\.*$/));
    if (column >= 0 && tiles[column] !== ".") setWall(field, column, ".");
  } else if (tiles) {
    setValue(field, tiles.slice(0, -1));
  } else if (/^\/(factories|center)/.test(field) && field !== FIRST.field) {
    stepCursor(-1); // the cursor left that factory by itself, so erasing follows it back
    return setValue(cursor().field, valueAt(cursor().field).slice(0, -1));
  }
  moveCursor(field);
}

// Whether a refused deal could be the fault of a lid that was counted wrongly at the start.
export const mayDoubtLid = () => !state.game.lidUnknown && path(state.node)[0].view.position.round > 1;

export function doubtLid() {
  amendGame({ lidUnknown: true });
  return finishSetup();
}

function submission() {
  if (!state.setup.whole) return walkFrom(state.node, [{ deal: draft().factories }], !state.game.lidUnknown);
  const lid = Object.fromEntries(Object.entries(draft().lid).map(([colour, count]) => [colour, count ?? 0]));
  return { start: { ...draft(), lid }, steps: [], estimate_lid: isLidUnknown() };
}

// The engine cannot know which tile is the one too many. It is most likely the last of its colour that was put.
function surplusField(message) {
  const colour = colours().find((each) => message.includes(` ${colourName(each)} tiles, but the game has`));
  const { past, present } = state.setup.history;
  const hasIt = (field) => field === `/lid/${colour}` || (fields().includes(field) && valueAt(field).includes(colour));
  return colour && [...past, present].findLast(({ edited }) => hasIt(edited))?.edited;
}

let checking = null;

// Gives the engine's reading of the draft, or null if it is refused or has been changed since.
async function check({ finishing = false } = {}) {
  const { setup } = state;
  checking?.abort();
  checking = new AbortController();
  const { signal } = checking;
  let reached = null;
  update();
  try {
    if (finishing || setup.whole || isFullDeal()) reached = await ask("walk", submission(), { signal });
    Object.assign(setup, { error: null, view: reached?.at(-1).view ?? setup.view });
  } catch ({ field = "", message }) {
    if (!signal.aborted) setup.error = { field: surplusField(message) ?? field, message };
  }
  update();
  return reached;
}

export async function finishSetup() {
  const { setup } = state;
  const reached = setup && (await check({ finishing: true }));
  if (!setup || state.setup !== setup) return;
  if (!reached) return update({ focus: "[aria-invalid=true], .error" });
  if (setup.whole) {
    if (shortFactories().length && !setup.doubted) {
      setup.doubted = true;
      return moveCursor(`/factories/${shortFactories()[0] - 1}`);
    }
    const names = setup.history.present.names ? range(draft().players.length).map(playerName) : null;
    return startGame(lineOf(reached), { names, lidUnknown: isLidEstimated(reached.at(-1).view.position) }, setup.slot);
  }
  const wrong = dealAfter(state.node);
  await (wrong ? correctDeal(wrong, reached[1].step) : advance(reached[1].step));
  amendGame({ typedDeal: null });
  update({ setup: null });
}
