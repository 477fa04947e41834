// A round's scoring: for each player the tiles that reached the wall, the floor, and the new score.

import { h } from "../dom.js";
import { moveOf } from "../model/positions.js";
import { colourName, signed } from "../words.js";
import { seatName, tile } from "./pieces.js";
import { dealControls } from "./table.js";

const moveTo = (node) => node.parent && moveOf(node.parent.view, node.step);

export const isScored = (node) => Boolean(moveTo(node)?.tallies);

// On the gray wall the tiles were placed one move at a time. Gives those, and the position before the round's end.
function placedByHand(last) {
  const placed = [];
  let node = last;
  for (; moveTo(node)?.column; node = node.parent) {
    const [{ line, column, points }, { to_move: seat, players }] = [moveTo(node), node.parent.view.position];
    placed.unshift({ seat, line, column, points, colour: players[seat - 1].lines[line - 1][0] });
  }
  return { placed, before: (node.parent ?? node).view.position };
}

export function scoring(node) {
  const { placed, before } = placedByHand(node);
  const rows = moveTo(node).tallies.map(({ placements, floor }, index) => {
    const tiles = [...placed.filter(({ seat }) => seat === index + 1), ...placements.filter(({ column }) => column)];
    const from = before.players[index].score;
    const to = node.view.position.players[index].score - (node.view.result ? node.view.tallies[index].bonus : 0);
    const isSpared = to > tiles.reduce((sum, { points }) => sum + points, from - floor);
    const parts = tiles.map(({ colour, line, points }) => {
      const label = `${colourName(colour)} in row ${line}: ${signed(points)}`;
      return h("span.gain", { role: "img", "aria-label": label, title: label }, tile(colour), signed(points));
    });
    const rest = [
      !tiles.length && h("span.note", null, "no full line"),
      floor > 0 && h("span.gain.lost", null, `floor ${signed(-floor)}`),
      isSpared && h("span.note", null, "(never below 0)"),
    ];
    const total = h("span.total", null, `${from} → `, h("b", null, to));
    return h("li", null, seatName(index + 1), h("span.parts", null, parts, rest), total);
  });
  return h("ul.scoring", null, rows);
}

export function scoringSheet(node) {
  const title = `Round ${node.parent.view.position.round} is scored`;
  const props = { key: "scoring", "aria-label": "Scoring" };
  return h("section.card.result", props, h("h2", null, title), scoring(node), dealControls());
}
