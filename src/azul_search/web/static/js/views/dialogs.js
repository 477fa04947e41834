// The dialogs: a new game, opening, saving and sharing, and the box that shows any of them.

import { h } from "../dom.js";
import { newGame, open, openFiles, saveGame, shared } from "../files.js";
import { gameOf } from "../model/lines.js";
import { showReview } from "../review.js";
import { notify, state, update } from "../state.js";
import { sumUp } from "../study.js";
import { site } from "../transport.js";
import { capital, range } from "../words.js";
import { attempt, button, field, filesInput, select, TIEBREAKS, WALLS } from "./controls.js";
import { helpDialog } from "./help.js";
import { learnDialog } from "./learn.js";
import { libraryDialog, refresh } from "./library.js";
import { notices } from "./notices.js";
import { seatDot } from "./pieces.js";
import { playersDialog } from "./players.js";
import { tutorSwitch } from "./tutor.js";
import { welcomeDialog } from "./welcome.js";

const DEALS = [
  [true, "At random"],
  [false, "I enter them, from a real table"],
];
const STARTS = [
  [false, "A new game"],
  [true, "The position shown"],
];

const choices = {
  players: 2,
  variant: "standard",
  tiebreak: "rows",
  autoDeal: true,
  names: [],
  levels: [null, "medium"],
};

// A new game is most likely against the same opponents as the one shown.
function keepOpponents() {
  const { levels } = state.game;
  if (levels.some(Boolean)) Object.assign(choices, { levels: [...levels], players: levels.length });
}

export function openDialog(name, fields = {}) {
  const dialog = { name, text: "", fromHere: false, error: null, note: null, controller: new AbortController() };
  update({ dialog: Object.assign(dialog, fields), toast: null });
  if (!state.notices.failure?.action) notify("failure", null); // in the dialog it would seem to be the dialog's own
  if (name === "new") keepOpponents();
  if (name === "library") refresh(dialog);
  if (name === "learn") sumUp(dialog);
}

const change = (object, key) => (value) => {
  object[key] = value;
  update();
};
const typed = (object, key) => ({
  value: object[key] ?? "",
  oninput: (event) => change(object, key)(event.target.value),
});

function defaultName(seat, levels) {
  if (!levels[seat - 1]) return `Player ${seat}`;
  return levels.filter(Boolean).length > 1 ? `Computer ${seat}` : "Computer";
}

function seatChoice(seat, placeholder) {
  const levels = Object.keys(state.about.levels).map((level) => [level, capital(level)]);
  const level = choices.levels[seat - 1] ?? null;
  const name = { id: `name-${seat}`, placeholder, maxlength: 40, ...typed(choices.names, seat - 1) };
  const props = { "aria-label": `Who plays seat ${seat}`, title: state.about.levels[level] };
  const who = select([[null, "Person"], ...levels], level, change(choices.levels, seat - 1), props);
  return field([seatDot(seat), ` Seat ${seat}`], name.id, h("div.row", null, h("input", name), who));
}

function newDialog(dialog) {
  const { view } = state.node;
  const seats = range(dialog.fromHere ? view.position.players.length : choices.players);
  const choice = (label, key, options, object = choices) =>
    field(label, `new-${key}`, select(options, object[key], change(object, key), { id: `new-${key}`, key }));
  const levels = seats.map((seat) => choices.levels[seat - 1] ?? null);
  const names = seats.map((seat) => choices.names[seat - 1]?.trim() || defaultName(seat, levels));
  const counts = Object.keys(state.about.factories).map((count) => [Number(count), count]);
  const rules = [
    choice("Players", "players", counts),
    choice("Wall", "variant", WALLS),
    choice("Tied points", "tiebreak", TIEBREAKS),
  ];
  return {
    title: "New game",
    body: h(
      "div.fields",
      null,
      !view.result && choice("Start from", "fromHere", STARTS, dialog),
      !dialog.fromHere && rules,
      seats.map((seat) => seatChoice(seat, defaultName(seat, levels))),
      choice("Deals", "autoDeal", DEALS),
      levels.some(Boolean) && !levels.every(Boolean) && tutorSwitch(),
    ),
    submit: ["Start", (options) => newGame({ ...choices, levels, names, from: dialog.fromHere && view.line }, options)],
  };
}

function openFileDialog(dialog) {
  const opening =
    (action) =>
    async (...given) => {
      await action(...given);
      if (dialog.thenReview && gameOf(state.lines).parent) showReview();
    };
  const text = { rows: 7, spellcheck: "false", "aria-label": "Game or position", ...typed(dialog, "text") };
  return {
    title: dialog.thenReview ? "Review a game" : "Open a game or a position",
    body: [
      dialog.thenReview && h("p", null, "Open a game that was saved here, or a replay saved from Board Game Arena."),
      h("textarea", {
        placeholder: "Paste a game record, a position or a link",
        "aria-invalid": Boolean(dialog.error),
        ...text,
      }),
      h("label.row", null, "Or choose files", filesInput(opening(openFiles))),
    ],
    submit: ["Open", opening((options) => open(dialog.text, options))],
  };
}

function saveDialog() {
  return {
    title: "Save the game",
    body: h(
      "p",
      null,
      "Both kinds of file open here and in ",
      h("code", null, "azul review"),
      ". Side lines are left out.",
    ),
    extra: button("Save as text", null, { onclick: attempt((options) => saveGame("txt", options)) }),
    submit: ["Save as JSON", (options) => saveGame("json", options)],
  };
}

function shareDialog(dialog) {
  const row = (label, value) => {
    const onclick = attempt(async () => {
      await navigator.clipboard.writeText(value);
      change(dialog, "note")(`The ${label} is copied.`);
    });
    const input = h("input", { id: `share-${label}`, readonly: true, value, onfocus: ({ target }) => target.select() });
    return field(
      capital(label),
      `share-${label}`,
      h("div.row", null, input, button("Copy", null, { onclick, "aria-label": `Copy the ${label}` })),
    );
  };
  const whom = site ? "anyone who can reach this site" : "anyone who runs azul serve";
  const note = dialog.note ?? `The link opens for ${whom}. The line works wherever a position does.`;
  return {
    title: "Share this position",
    body: [
      h("div.fields", null, row("link", shared().link), row("line", shared().line)),
      h("p.note", { role: "status" }, note),
    ],
  };
}

const DIALOGS = {
  welcome: welcomeDialog,
  new: newDialog,
  open: openFileDialog,
  save: saveDialog,
  share: shareDialog,
  help: helpDialog,
  library: libraryDialog,
  learn: learnDialog,
  players: playersDialog,
};

export function dialogBox() {
  const { dialog } = state;
  const close = () => {
    state.dialog?.controller.abort();
    update({ dialog: null });
  };
  // Closing is reported late, by when another dialog may be open.
  const props = { "aria-labelledby": "dialog-title", oncancel: close, onclose: ({ target }) => target.open || close() };
  if (!dialog) return h("dialog", props);
  const { title, body, extra, submit, leave } = DIALOGS[dialog.name](dialog);
  return h(
    "dialog",
    { ...props, class: dialog.name },
    h(
      "form.stack",
      { key: dialog.name, onsubmit: attempt(submit?.[1] ?? (async () => close())) },
      h("h2", { id: "dialog-title", ...(dialog.name === "help" && { tabindex: -1, autofocus: "" }) }, title),
      notices(),
      body,
      dialog.error && h("p.error", { key: "error", role: "alert" }, dialog.error),
      h(
        "div.row.end",
        { key: "actions" },
        button(leave ?? (submit ? "Cancel" : "Close"), null, {
          onclick: close,
          autofocus: dialog.name === "library" && "",
        }),
        extra,
        submit && h("button.button.primary", { type: "submit" }, submit[0]),
      ),
    ),
  );
}
