// What the page without a server shows while it loads: an empty table, and how far the engine has come.

import { h } from "../dom.js";
import { state } from "../state.js";
import { range } from "../words.js";
import { progressBar } from "./controls.js";
import { board, center, factory, floorSpaces, layout, space, supply, table, wallColour } from "./pieces.js";

export function loadingNote() {
  const { text, share } = state.loading ?? {};
  const bar = share === null ? h("div.bar.unmeasured") : progressBar("Loading", share);
  return text && h("div.loading", { key: "loading" }, h("p", null, text), bar);
}

export function emptyStage(position) {
  const { length } = position.factories;
  const factories = range(length).map((number) => factory(number, length, { class: "empty" }));
  const row = (number) => [
    h(
      "div.line",
      null,
      range(number).map(() => space()),
    ),
    h(
      "div.wall-row",
      { class: position.variant },
      range(5).map((column) => space({ class: wallColour(position, number, column) })),
    ),
  ];
  const parts = { header: h("span.score.push", null, 0), rows: range(5).map(row) };
  return [
    h("div.status", null, h("h2.name", null, "Setting the table"), supply(position)),
    layout(position, table(position, factories, center(position)), (seat) =>
      board(seat, { ...parts, footer: h("div.floor", null, floorSpaces([])) }),
    ),
  ];
}
