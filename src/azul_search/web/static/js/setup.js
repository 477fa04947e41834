// Edits a position, or just a deal. The cursor stands on a field, named by its JSON Pointer, and a colour goes there.
// Anything may be entered: the server says what is wrong, and where.

import { ask } from "./api.js";
import { replaceGame } from "./files.js";
import { advance, gameOf } from "./game.js";
import { say, state, update } from "./state.js";
import { colours, range } from "./words.js";

const EMPTY_ROW = ".....";

const emptyBoard = () => ({ score: 0, lines: range(5).map(() => ""), wall: range(5).map(() => EMPTY_ROW), floor: "" });
const noTiles = (factories) => range(factories).map(() => "");
const kindOf = (field) => field.match(/factories|center|lines|wall|floor/)[0];
const rowOf = (field) => Number(field.split("/").at(-1));

export const valueAt = (field) =>
  field
    .split("/")
    .slice(1)
    .reduce((value, key) => value[key], state.setup.draft);

export function setValue(field, value) {
  const cut = field.lastIndexOf("/");
  valueAt(field.slice(0, cut))[field.slice(cut + 1)] = value;
  if (field === "/to_move") delete state.setup.draft.starter;
  check();
}

function begin(draft, whole) {
  update({ setup: { draft, whole, cursor: null, error: null, view: null }, picked: null, preview: null });
  moveCursor("/factories/0");
  check();
}

export function editPosition() {
  const { bag, ...draft } = structuredClone(state.node.view.position); // the bag is whatever remains
  begin(draft, true);
}

export function setUpPosition() {
  const { variant, tiebreak, factories, players } = state.setup?.draft ?? state.node.view.position;
  const lid = Object.fromEntries(colours().map((colour) => [colour, 0]));
  const table = { factories: noTiles(factories.length), center: "", marker: "center" };
  begin({ variant, tiebreak, round: 1, to_move: 1, ...table, players: players.map(emptyBoard), lid }, true);
}

export function enterDeal() {
  begin(structuredClone(state.node.view.position), false);
}

export function cancelSetup() {
  const { setup } = state;
  update({ setup: null });
  if (setup?.whole)
    say("The position is dropped.", { action: { label: "Bring it back", run: () => update({ setup, toast: null }) } });
}

export function setFactoryCount(count) {
  const { draft } = state.setup;
  draft.factories = range(count).map((number) => draft.factories[number - 1] ?? "");
  state.setup.cursor = { field: "/factories/0", space: null };
  check();
}

export function setPlayerCount(count) {
  const { draft } = state.setup;
  draft.players = range(count).map((seat) => draft.players[seat - 1] ?? emptyBoard());
  if (draft.marker > count) draft.marker = "center";
  setValue("/to_move", Math.min(draft.to_move, count));
  setFactoryCount(state.about.factories[count]);
}

// The fields that take tiles, in the order that the cursor visits them.
function fields() {
  const { draft, whole } = state.setup;
  const factories = draft.factories.map((_, index) => `/factories/${index}`);
  const parts = [...["lines", "wall"].flatMap((part) => range(5).map((row) => `${part}/${row - 1}`)), "floor"];
  const boards = draft.players.flatMap((_, index) => parts.map((part) => `/players/${index}/${part}`));
  return whole ? [...factories, "/center", ...boards] : factories;
}

function moveCursor(field, space = null) {
  state.setup.cursor = { field, space };
  update({ focus: `[data-field="${field}"]` });
}

export function stepCursor(direction) {
  const all = fields();
  moveCursor(all[all.indexOf(state.setup.cursor.field) + direction] ?? state.setup.cursor.field);
}

function setWall(field, column, colour) {
  const row = [...valueAt(field)];
  row[column] = row[column] === colour ? "." : colour;
  setValue(field, row.join(""));
}

// A click on a space, or its number typed. On a line it says how many tiles, and on a wall which column.
export function chooseSpace(field, number) {
  const kind = kindOf(field);
  const tiles = valueAt(field);
  moveCursor(field);
  if (kind === "wall" && number <= 5) {
    const pattern = state.setup.draft.variant === "standard" && state.about.wall[rowOf(field)];
    if (tiles[number - 1] !== ".") setWall(field, number - 1, ".");
    else if (pattern) setWall(field, number - 1, pattern[number - 1]);
    else moveCursor(field, number);
  } else if (kind === "lines" && number <= rowOf(field) + 1) {
    moveCursor(field, number);
  }
}

export function putColour(colour) {
  const {
    cursor: { field, space },
    draft,
  } = state.setup;
  const kind = kindOf(field);
  const tiles = valueAt(field);
  moveCursor(field);
  if (kind === "wall") {
    const home = draft.variant === "standard" ? state.about.wall[rowOf(field)].indexOf(colour) : tiles.indexOf(".");
    if (space || home >= 0) setWall(field, space ? space - 1 : home, colour);
  } else if (kind === "lines") {
    const count = space ?? (tiles[0] === colour ? tiles.length + 1 : tiles.length || 1);
    setValue(field, colour.repeat(Math.min(count, rowOf(field) + 1)));
  } else if (kind === "factories") {
    const size = state.about.factory_size;
    setValue(field, (tiles.length < size ? tiles : "") + colour); // typing on a full factory starts it afresh
    if (valueAt(field).length === size) stepCursor(1);
  } else if (kind === "center" || tiles.length < state.about.floor.length) {
    setValue(field, tiles + colour);
  }
}

export function erase() {
  const { field } = state.setup.cursor;
  const tiles = valueAt(field);
  if (kindOf(field) === "wall") setValue(field, tiles.replace(/[A-Z](?=\.*$)/, "."));
  else if (tiles) setValue(field, tiles.slice(0, -1));
  else if (kindOf(field) === "factories" && rowOf(field) > 0) {
    stepCursor(-1); // the cursor left that factory by itself, so erasing follows it back
    return setValue(state.setup.cursor.field, valueAt(state.setup.cursor.field).slice(0, -1));
  }
  moveCursor(field);
}

function submission() {
  const { draft, whole } = state.setup;
  if (whole) return { start: draft, steps: [] };
  return { start: state.node.view.line, steps: [{ parent: 0, step: { deal: draft.factories } }] };
}

let checks = 0;

// Gives the server's reading of the draft, or null if it is refused.
async function check({ finishing = false } = {}) {
  const { setup } = state;
  const ticket = ++checks;
  const isUnfinished = !setup.whole && setup.draft.factories.some((tiles) => tiles.length < state.about.factory_size);
  let reached = null;
  let error = null;
  update();
  try {
    if (finishing || !isUnfinished) reached = await ask("walk", submission());
  } catch ({ field = "", message }) {
    error = { field, message };
  }
  if (ticket === checks) Object.assign(setup, { error, view: reached?.at(-1).view ?? setup.view });
  update();
  return reached;
}

export async function finishSetup() {
  const { setup } = state;
  const reached = setup && (await check({ finishing: true }));
  if (state.setup !== setup || !setup) return;
  if (!reached) return update({ focus: "[aria-invalid=true], .error" });
  if (setup.whole) {
    replaceGame(gameOf(reached));
    update({ hints: { ...state.hints, on: true } });
  } else {
    await advance(reached[1].step);
    cancelSetup();
  }
}
