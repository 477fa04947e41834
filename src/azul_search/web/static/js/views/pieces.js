// The game's parts as plain shapes. The board in play and the editor each add their own behaviour.

import { h } from "../dom.js";
import { state } from "../state.js";
import { colourName, colours, countOf, playerName, range, signed, spoken, youOrName } from "../words.js";

const MOST_IN_PILE = 5; // more are told by the number beside it

export const tile = (colour, props = {}) => h("span.tile", { ...props, class: [colour, props.class] });

export const space = (props = {}, ...children) => h("span.space", props, children);

export const marker = (props = {}) => h("span.tile.marker", { title: "First-player marker", ...props }, "1");

export const seatDot = (seat) => h("span.dot", { class: `seat-${seat}` });

// A move in words, behind the tile that it takes.
export const moveLabel = (move, words) => [colours().includes(move[1]) && tile(move[1]), h("span.said", null, words)];

export const seatName = (seat) => h("b.name.mover", { class: `seat-${seat}` }, youOrName(seat));

export function factory(number, count, props, children) {
  const angle = (2 * Math.PI * (number - 1)) / count;
  const vars = { sin: Math.sin(angle).toFixed(4), cos: Math.cos(angle).toFixed(4) };
  return h("div.factory", { role: "group", vars, ...props }, h("span.label", null, number), children);
}

// The center's tiles by colour. `wrap(colour, children)` makes each pile's element.
export function center(position, props, wrap, isLit = () => false) {
  const piles = colours().map((colour) => {
    const count = countOf(position.center, colour);
    const tiles = range(Math.min(count, MOST_IN_PILE)).map(() => tile(colour, { class: isLit(colour) && "lit" }));
    return count > 0 && wrap(colour, [tiles, count > 1 && h("b", null, count)]);
  });
  const first = position.marker === "center" && marker({ key: "marker", class: isLit("marker") && "lit" });
  return h("div.center", { role: "group", ...props }, h("span.label", null, "C"), first, piles);
}

export function table(position, ...children) {
  return h("section.table", { "aria-label": "Table", vars: { factories: position.factories.length } }, children);
}

// An empty wall space shows the colour that belongs there, if the wall has a pattern.
export const wallColour = (position, row, column) =>
  position.variant === "standard" && state.about.wall[row - 1][column - 1];

export function floorSpaces(pieces) {
  return state.about.floor.map((cost, index) => h("span", null, pieces[index] ?? space(), signed(-cost)));
}

export const floorPieces = (position, seat, piece = (colour) => tile(colour)) => [
  ...(position.marker === seat ? [marker()] : []),
  ...[...position.players[seat - 1].floor].map((colour, index) => piece(colour, index + 1)),
];

export function board(seat, { toMove, isOwn, header, rows, footer, error }) {
  const name = h("h3.name", null, playerName(seat));
  const props = { class: [`seat-${seat}`, toMove && "to-move"], "aria-label": playerName(seat) };
  const parts = [h("header", null, name, header), h("div.rows", null, rows), h("footer", null, footer), error];
  return h("div.board-frame", { class: isOwn && "own" }, h("section.board", props, parts));
}

export function layout(position, tablePart, boardOf) {
  const seats = range(position.players.length);
  return h("div.game", { class: `players-${seats.length}` }, tablePart, h("div.boards", null, seats.map(boardOf)));
}

export function supply(position, isEstimate) {
  const count = (pile, colour) => {
    const label = `${position[pile][colour]} ${colourName(colour)}`;
    return h("span.count", { role: "img", "aria-label": label, title: label }, tile(colour), position[pile][colour]);
  };
  const row = (title, pile) =>
    h(
      "p",
      { id: pile },
      h("b", null, title),
      colours().map((each) => count(pile, each)),
    );
  const title = isEstimate && "The lid was not counted, so these are estimates. Each real deal corrects them.";
  return h("div.supply", { title }, row(isEstimate ? "Bag ≈" : "Bag", "bag"), row(isEstimate ? "Lid ≈" : "Lid", "lid"));
}

export const described = (name, tiles) => `${name}: ${spoken(tiles)}`;
