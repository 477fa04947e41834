// Small controls that every card uses.

import { h } from "../dom.js";
import { inTurn } from "../game.js";
import { point } from "../moving.js";

export function button(label, action, props = {}) {
  return h("button.button", { type: "button", key: label, onclick: () => inTurn(action), ...props }, label);
}

// `options` are [value, label] pairs, and `onChoice` gets the value itself, not its text.
export function select(options, chosen, onChoice, props = {}) {
  const onchange = (event) => onChoice(options[event.target.selectedIndex][0]);
  const items = options.map(([value, label]) => h("option", { value: String(value) }, label));
  return h("select", { value: String(chosen), onchange, ...props }, items);
}

export const field = (label, id, control) => [h("label", { for: id }, label), control];

export function card(id, title, ...children) {
  return h("section.card", { id, key: id, "aria-label": title }, children);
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
