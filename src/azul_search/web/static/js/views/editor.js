// The editor: the same table and boards, with every part a field.

import { h } from "../dom.js";
import * as setup from "../setup.js";
import { state, update } from "../state.js";
import { capital, colourName, colours, playerName, range } from "../words.js";
import { button, card, field, select, TIEBREAKS, undoButtons, WALLS } from "./controls.js";
import * as pieces from "./pieces.js";

const { described, space, tile } = pieces;

// The places that can show an error, the narrowest first. Any other error stands above the buttons.
const PLACES = /^\/(players\/\d\/(lines|wall)\/\d|players\/\d|factories|center|lid|round|to_move|marker)/;

function errorAt(...places) {
  const { error } = state.setup;
  const isHere = error && places.includes(error.field.match(PLACES)?.[0] ?? "");
  return isHere && h("p.error", { key: "error", id: "error", role: "alert", tabindex: -1 }, error.message);
}

function validity(pointer) {
  const isWrong = `${state.setup.error?.field}/`.startsWith(`${pointer}/`);
  return { "data-field": pointer, "aria-invalid": isWrong, "aria-describedby": isWrong && "error" };
}

function tileField(pointer, name, classes) {
  if (!state.setup.whole && !pointer.startsWith("/factories")) return { class: classes };
  const cursor = setup.cursor();
  return {
    class: ["field repeats", cursor.field === pointer && "cursor", classes],
    role: "group",
    tabindex: 0,
    "aria-label": described(name, setup.valueAt(pointer)),
    onfocus: () => setup.cursor().field === pointer || setup.placeCursor(pointer),
    onclick: ({ target }) => /factories|floor/.test(pointer) && !target.matches(".tile") && setup.chooseTile(pointer),
    ...validity(pointer),
  };
}

function numberField(pointer, props) {
  return h("input", {
    inputmode: "numeric",
    autocomplete: "off",
    value: String(setup.valueAt(pointer) ?? ""),
    onfocus: (event) => event.target.select(),
    oninput: (event) => setup.setValue(pointer, event.target.value || null),
    ...validity(pointer),
    ...props,
  });
}

// The short factories, but for the one that is being filled.
function doubtful() {
  const isPassed = (number) => state.setup.doubted || setup.cursor().field !== `/factories/${number - 1}`;
  return setup.shortFactories().filter(isPassed);
}

function shortWarning(draft) {
  const told = doubtful().map((number) => `Factory ${number} has only ${draft.factories[number - 1].length}`);
  const text = `${told.join(". ")} of its ${state.about.factory_size} tiles.`;
  return told.length > 0 && h("p.error.warning", { key: "short", role: "status" }, text);
}

// A tile of a factory or a floor. After a click on it, the next colour takes its place.
function replaceable(pointer, colour, number) {
  const isChosen = setup.cursor().field === pointer && setup.tileToReplace() === number;
  return tile(colour, { class: isChosen && "chosen", onclick: () => setup.chooseTile(pointer, number) });
}

function editableTable(draft) {
  const factories = draft.factories.map((tiles, index) => {
    const cells = range(state.about.factory_size).map((n) =>
      tiles[n - 1] ? replaceable(`/factories/${index}`, tiles[n - 1], n) : space(),
    );
    return pieces.factory(
      index + 1,
      draft.factories.length,
      tileField(`/factories/${index}`, `Factory ${index + 1}`, doubtful().includes(index + 1) && "short"),
      cells,
    );
  });
  const middle = pieces.center(draft, tileField("/center", "Center"), (_, tiles) => h("span.pile", null, tiles));
  return pieces.table(draft, factories, middle, errorAt("/factories", "/center") || shortWarning(draft));
}

function editableRow(draft, seat, row) {
  const { cursor, whole } = state.setup;
  const [line, wall] = ["lines", "wall"].map((part) => `/players/${seat - 1}/${part}/${row - 1}`);
  const cell = (pointer, number, isChosen, pattern) => {
    const colour = setup.valueAt(pointer)[number - 1] ?? ".";
    const chosen = cursor.field === pointer && isChosen && "chosen";
    const onclick = whole && (() => setup.chooseSpace(pointer, number));
    return colour === "." ? space({ class: [pattern, chosen], onclick }) : tile(colour, { class: chosen, onclick });
  };
  const wallCells = range(5).map((n) => cell(wall, n, n === cursor.space, pieces.wallColour(draft, row, n)));
  return [
    h(
      "div.line",
      { "data-key": row, ...tileField(line, `Line ${row}`) },
      range(row).map((n) => cell(line, n, n <= cursor.space)),
    ),
    h("div.wall-row", tileField(wall, `Wall row ${row}`, draft.variant), wallCells),
    errorAt(line, wall),
  ];
}

function editableBoard(draft, seat) {
  const at = `/players/${seat - 1}`;
  const toggle = (label, pointer, otherwise) => {
    const isOn = setup.valueAt(pointer) === seat;
    const onclick = () => setup.setValue(pointer, isOn ? otherwise : seat);
    return button(label, null, { class: "small", "aria-pressed": isOn, onclick, ...validity(pointer) });
  };
  const score = h("label.push.note", null, "Score", numberField(`${at}/score`));
  const { whole } = state.setup;
  const dropped = pieces.floorPieces(
    draft,
    seat,
    whole ? (...which) => replaceable(`${at}/floor`, ...which) : undefined,
  );
  const floor = h("div.floor", tileField(`${at}/floor`, "Floor"), pieces.floorSpaces(dropped));
  return pieces.board(seat, {
    toMove: draft.to_move === seat,
    header: whole
      ? [toggle("To move", "/to_move", seat), score]
      : h("span.score.push", null, draft.players[seat - 1].score),
    rows: range(5).map((row) => editableRow(draft, seat, row)),
    footer: [floor, whole && toggle("Has the marker", "/marker", "center")],
    error: errorAt(at),
  });
}

export function stageInEditor() {
  const { whole, view } = state.setup;
  const draft = setup.draft();
  const title = whole ? "Set up a position" : `Round ${draft.round}: enter the deal`;
  const counted = whole ? view?.position : draft;
  const supply = counted && pieces.supply(counted, whole ? setup.isLidEstimated(counted) : state.game.lidUnknown);
  const status = h("div.status", null, h("h2", { id: "heading" }, title), supply);
  const layout = pieces.layout(draft, editableTable(draft), (seat) => editableBoard(draft, seat));
  return [status, whole && firstSettings(draft), layout];
}

function palette() {
  const keepFocus = (event) => event.preventDefault();
  const key = (label, onclick, face, letter) =>
    h("button", { "aria-label": label, title: label, onclick, onmousedown: keepFocus }, face, h("kbd", null, letter));
  return h(
    "div.palette.repeats",
    { role: "group", "aria-label": "Tiles" },
    colours().map((colour) => key(capital(colourName(colour)), () => setup.putColour(colour), tile(colour), colour)),
    key("Erase", setup.erase, space({}, "⌫"), "Del"),
  );
}

let hasMovedOn = false;

// The focus moves on once no further digit could follow. A key that parts two counts then must not skip a colour.
function lidCount(colour, index) {
  const following = colours()[index + 1];
  const focusFollowing = () => update({ focus: `[data-field="/lid/${following}"]` });
  const input = numberField(`/lid/${colour}`, {
    "aria-label": `${capital(colourName(colour))} in the lid`,
    oninput({ target: { value } }) {
      setup.setValue(`/lid/${colour}`, value || null);
      hasMovedOn = Boolean(following) && /^([03-9]|\d\d)$/.test(value);
      if (hasMovedOn) focusFollowing();
    },
    onkeydown(event) {
      const parts = /^(Tab|Enter|[ ,;./-])$/.test(event.key) && !event.shiftKey && !event.ctrlKey && !event.metaKey;
      const isMark = parts && event.key.length === 1;
      if (isMark || (parts && hasMovedOn)) {
        event.preventDefault();
        event.stopPropagation();
      }
      if (isMark && !hasMovedOn && following && event.target.value) focusFollowing();
      hasMovedOn = isMark; // as in "6, 7"
    },
  });
  return h("label", null, tile(colour), input);
}

const counts = (numbers) => numbers.map((number) => [Number(number), number]);

function choice(label, id, options, value, onChoice = (chosen) => setup.setValue(`/${id}`, chosen)) {
  return field(label, `setup-${id}`, select(options, value, onChoice, { id: `setup-${id}` }));
}

// These shape the table, so they come before it.
function firstSettings(draft) {
  return h(
    "div.row.settings",
    { key: "settings" },
    choice(
      "Players",
      "players",
      counts(Object.keys(state.about.factories)),
      draft.players.length,
      setup.setPlayerCount,
    ),
    choice("Wall", "variant", WALLS, draft.variant),
    field("Round", "setup-round", numberField("/round", { id: "setup-round" })),
    errorAt("/round", "/to_move", "/marker"),
  );
}

function laterSettings(draft) {
  const lidNote = setup.isLidUnknown()
    ? "Leave the lid empty if you have not counted it. It is estimated, and real deals correct it."
    : ["The lid counts as given. ", button("I don't know it", setup.forgetLid, { class: "small" })];
  return [
    h(
      "div.fields",
      { key: "settings" },
      h("span", null, "Lid"),
      h("div.lid", null, colours().map(lidCount)),
      errorAt("/lid"),
      h("p.note", null, lidNote),
      choice(
        "Factories",
        "factories",
        counts(range(state.about.max_factories)),
        draft.factories.length,
        setup.setFactoryCount,
      ),
      choice("Tied points", "tiebreak", TIEBREAKS, draft.tiebreak),
    ),
  ];
}

function actions() {
  const { whole, doubted, error, history } = state.setup;
  const now = (label, onclick) => button(label, null, { onclick });
  const isLidInDoubt = !whole && error?.field === "/factories" && setup.mayDoubtLid();
  return h(
    "div.row.actions",
    { key: "actions" },
    undoButtons(history, setup.undoEdit, setup.redoEdit),
    whole && now("Clear", setup.clear),
    now("Close", setup.closeSetup), // on the left, where it stays put when the last button grows
    isLidInDoubt && button("The lid was miscounted", setup.doubtLid),
    button(whole ? (doubted ? "Analyse anyway" : "Analyse") : "Deal", setup.finishSetup, {
      class: "primary finish push",
      key: "finish",
    }),
  );
}

export function editorCard() {
  const { whole } = state.setup;
  const help = whole
    ? "Click a factory, the center or a floor, then its colours. On a line, click the last tile's space, then the colour. On a wall, click each tile. To change a tile, click it, then the right colour."
    : `Click or type each factory's colours. ${playerName(setup.draft().to_move)} starts.`;
  return card(
    "editor",
    "Editor",
    h("p.note", { key: "help" }, help),
    whole && laterSettings(setup.draft()),
    h("div.stack.dock", { key: "dock" }, errorAt(""), palette(), actions()),
  );
}
