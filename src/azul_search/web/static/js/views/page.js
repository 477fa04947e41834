// Puts the page together, and looks after focus and scrolling.

import { h, patch } from "../dom.js";
import { editPosition, setUpPosition } from "../setup.js";
import { state } from "../state.js";
import { button } from "./controls.js";
import { dialogBox, openDialog } from "./dialogs.js";
import { editorCard, stageInEditor } from "./editor.js";
import { hintsCard } from "./hints.js";
import { movesCard } from "./moves.js";
import { tile } from "./pieces.js";
import { retryCard, reviewCard } from "./review.js";
import { stageInPlay } from "./stage.js";

let drawn = {};

function masthead() {
  const item = (label, onclick, disabled = false) => h("button", { onclick, disabled }, label);
  const opens = (name) => () => openDialog(name);
  const isEditing = Boolean(state.setup);
  return h(
    "header.masthead",
    null,
    h("h1", null, tile("B"), "Azul", h("small", null, "analysis board")),
    h(
      "nav",
      { "aria-label": "Game" },
      item("New game", opens("new")),
      item("Set up", setUpPosition, isEditing),
      item("Edit", editPosition, isEditing),
      item("Open", opens("open")),
      item("Save", opens("save"), isEditing),
      item("Share", opens("share"), isEditing),
      item("Help", opens("help")),
    ),
  );
}

function cards() {
  if (state.setup) return editorCard();
  if (state.retry) return retryCard();
  // The hints come last: their height changes as they stream in, and would move what is below.
  return [movesCard(), reviewCard(), hintsCard()];
}

function toast() {
  const { text, failed, action } = state.toast ?? {};
  const more = action && button(action.label, null, { class: "small", onclick: action.run });
  return h("div", { role: "status" }, text && h("p.toast", { class: failed && "failed" }, text, more));
}

function keepInSight(page) {
  const record = page.querySelector(".record");
  const current = record?.querySelector("[aria-current=true]");
  if (current && drawn.node !== state.node) record.scrollTop = current.offsetTop - record.clientHeight / 2;
  if (state.picked?.colour && drawn.picked !== state.picked) {
    page.querySelector(".to-move")?.scrollIntoView({ block: "nearest" });
  } else if (drawn.picked && !state.picked) {
    page.querySelector(".table").scrollIntoView({ block: "nearest" });
  }
  drawn = { node: state.node, picked: state.picked };
}

export function drawPage(page) {
  const usedKeyboard = page.querySelector(".target:focus-visible");
  const stage = h("div.stage", { key: Boolean(state.setup) }, state.setup ? stageInEditor() : stageInPlay());
  patch(page, [masthead(), h("main", null, stage, h("aside.side", null, cards())), toast(), dialogBox()]);
  const dialog = page.querySelector("dialog");
  if (state.dialog && !dialog.open) dialog.showModal();
  if (!state.dialog && dialog.open) dialog.close();
  // The line that was chosen by keyboard is no button any more, so the focus goes on to the next move.
  const focus = state.focus ?? (usedKeyboard?.isConnected === false && ".target, .table button");
  state.focus = null;
  if (focus) page.querySelector(focus)?.focus();
  keepInSight(page);
}
