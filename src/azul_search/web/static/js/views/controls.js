// Small controls that every card uses.

import { h } from "../dom.js";
import { inTurn } from "../game.js";
import { point } from "../moving.js";
import { state, update } from "../state.js";

export function button(label, action, props = {}) {
  return h("button.button", { type: "button", key: label, onclick: () => inTurn(action), ...props }, label);
}

// It may be clicked again and again, and keeps the focus when it has nothing more to do.
export function iconButton(label, onclick, isPossible, d) {
  const props = { type: "button", "aria-label": label, title: label, "aria-disabled": !isPossible, onclick };
  return h("button.button.icon.repeats", props, h("svg", { viewBox: "0 0 20 20" }, h("path", { d })));
}

export const undoButtons = ({ past, future }, undo, redo) => [
  iconButton("Undo", undo, past.length, "M7 4L3 8l4 4M3 8h9a4 4 0 0 1 0 8H9"),
  iconButton("Redo", redo, future.length, "M13 4l4 4-4 4M17 8H8a4 4 0 0 0 0 8h3"),
];

// Runs a dialog's action, one at a time and only while it is open. A failure shows there, and what was typed stays.
export const attempt = (action) => async (event) => {
  const { dialog } = state;
  event.preventDefault();
  if (!dialog || dialog.busy) return;
  Object.assign(dialog, { busy: true, error: null });
  try {
    await action({ signal: dialog.controller.signal }, event);
  } catch (error) {
    dialog.error = error.message;
  }
  dialog.busy = false;
  update();
};

// A dialog's file chooser. `use(files, options)` is its action.
export function filesInput(use, props) {
  const onchange = attempt(async (options, { target }) => {
    const files = [...target.files];
    target.value = ""; // so that the same file, once mended, can be chosen again
    if (files.length) await use(files, options);
  });
  return h("input", { type: "file", multiple: "", onchange, ...props });
}

// `options` are [value, label] pairs, and `onChoice` gets the value itself, not its text.
export function select(options, chosen, onChoice, props = {}) {
  const onchange = (event) => onChoice(options[event.target.selectedIndex][0], event.target);
  const items = options.map(([value, label]) => h("option", { value: String(value) }, label));
  return h("select", { value: String(chosen), onchange, ...props }, items);
}

export const field = (label, id, control) => [h("label", { for: id }, label), control];

export function card(id, title, ...children) {
  return h("section.card", { id, key: id, "aria-label": title }, children);
}

export function progressBar(label, share) {
  const props = { role: "progressbar", "aria-label": label, "aria-valuenow": Math.round(100 * share) };
  return h("div.bar", { ...props, vars: { share } });
}

// A figure as the engine worded it, with its error or its range set smaller.
export function withError(text) {
  const [value, error] = text.split(/(?= [±(])/);
  return [value, error && h("small.give", { title: "One standard error" }, error)];
}

// Props that show a move on the board while the element is pointed at or has the focus.
export function previewing(move) {
  const [enter, leave] = [() => point(move), () => point(null)];
  return { onmousemove: enter, onmouseleave: leave, onfocus: enter, onblur: leave };
}

export const WALLS = [
  ["standard", "Standard"],
  ["gray", "Gray"],
];
export const TIEBREAKS = [
  ["rows", "Most complete rows wins"],
  ["none", "The win is shared"],
];
