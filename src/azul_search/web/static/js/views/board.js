// A player's board in play: where the picked tiles may go, the move pointed at, and what the round would score.

import { h } from "../dom.js";
import { endsAt, inTurn, isEngine, latestMoves, people, resultAt, yourSeat } from "../game.js";
import { isLive } from "../model/lines.js";
import { isDeal } from "../model/positions.js";
import { openMoves, play } from "../moving.js";
import { state } from "../state.js";
import { percent, range, signed } from "../words.js";
import { previewing } from "./controls.js";
import { board, described, floorPieces, floorSpaces, marker, space, tile, wallColour } from "./pieces.js";
import { wallsShown } from "./why.js";

const ghost = (colour) => tile(colour, { class: "ghost" });

// A button if `move` can be made here, else a picture.
function destination(selector, move, props, children) {
  if (!move) return h(`div.${selector}`, { role: "img", ...props }, children);
  const { node } = state;
  const onclick = () => inTurn(() => state.node === node && play(move.move));
  const action = { "aria-label": move.text, onclick, ...previewing(move.move) };
  return h(`button.${selector}.target`, { ...props, ...action }, children);
}

function line({ now, unseen, aim, targets }, row) {
  const tiles = now.lines[row - 1];
  const aimed = aim?.line === row && !aim.column;
  const cells = range(row).map((number) => {
    const isFresh = number > unseen.lines[row - 1].length;
    if (number <= tiles.length) return tile(tiles[0], { class: isFresh && "fresh" });
    return aimed && number <= tiles.length + aim.placed ? ghost(aim.colour) : space();
  });
  const classes = [tiles.length === row && "full", aimed && "aimed"];
  const props = { class: classes, "data-key": row, "aria-label": described(`Line ${row}`, tiles) };
  return destination(
    "line",
    targets.find((move) => move.line === row && !move.column),
    props,
    cells,
  );
}

const NOTABLE_SHARE = 0.15;

// How often a space gets filled after one move, beside how often after the other.
function share([own, other], row, column) {
  const [filled, otherwise] = [own, other].map((wall) => wall[row - 1][column - 1]);
  const change = Math.abs(filled - otherwise) >= NOTABLE_SHARE && (filled > otherwise ? "more" : "less");
  const title = `Filled in ${percent(filled)} of games, against ${percent(otherwise)} after the other move`;
  return h("span.points.share", { class: change, title }, Math.round(100 * filled));
}

function wallRow({ position, now, before, aim, targets, tally, walls }, row) {
  const tiles = now.wall[row - 1];
  const cells = range(5).map((column) => {
    const colour = tiles[column - 1];
    if (colour !== ".") return tile(colour, { class: before.wall[row - 1][column - 1] === "." && "fresh" });
    const isHere = (each) => each?.line === row && each.column === column;
    const target = targets.find(isHere);
    const preview = isHere(aim) && ghost(now.lines[row - 1][0]);
    if (target) return destination("space", target, {}, preview || h("span.points", null, column));
    if (walls) return space({ class: wallColour(position, row, column) }, share(walls, row, column));
    const due = tally.placements.find(isHere);
    const classes = due ? [due.colour, "due"] : wallColour(position, row, column);
    return preview || space({ class: classes }, due && h("span.points", null, signed(due.points)));
  });
  const props = { class: position.variant, role: "group", "aria-label": described(`Wall row ${row}`, tiles) };
  return h("div.wall-row", props, cells);
}

function floor({ position, now, aim, targets }, seat) {
  const pieces = floorPieces(position, seat);
  if (aim?.marker) pieces.push(marker({ class: "ghost" }));
  pieces.push(...range(aim?.dropped ?? 0).map(() => ghost(aim.colour)));
  const label = described(position.marker === seat ? "Floor, with the marker" : "Floor", now.floor);
  const props = { class: aim?.line === null && "aimed", "aria-label": label };
  return destination(
    "floor",
    targets.find((move) => move.line === null),
    props,
    floorSpaces(pieces),
  );
}

function projection({ placements, floor: cost, bonus, ends_game: endsGame, score }) {
  const wall = placements.reduce((sum, each) => sum + each.points, 0);
  const parts = [
    wall && `wall ${signed(wall)}`,
    cost && `floor ${signed(-cost)}`,
    endsGame && bonus && `bonus ${signed(bonus)}`,
  ];
  return h(
    "p.projection",
    { title: "The score if the round ended now" },
    h("b", null, score),
    " if scored now",
    h("br"),
    parts.filter(Boolean).join(", ") || "no change",
  );
}

// The board that a phone shows next to the factories.
function ownSeat(node) {
  const { position } = node.view;
  const puzzle = state.drill?.start ?? state.retry?.mistake.parent;
  const { to_move: seat } = (puzzle ?? (state.lines.preview && state.node.parent) ?? node).view.position;
  if (puzzle || !people().length || (!isEngine(seat) && !yourSeat())) return seat;
  return people().findLast((each) => each <= position.to_move) ?? people().at(-1);
}

// `aim` is the move to show on this board, if any.
export function boardInPlay(node, seat, aim) {
  const { position, tallies, moves } = node.view;
  // What the last move changed stays marked through the deal that follows it.
  const moved = node.parent && isDeal(node.step) ? node.parent : node;
  // On the gray wall a round is scored over several steps, which count as one.
  let earlier = moved.parent ?? moved;
  while (earlier.parent && earlier.view.phase === "tiling") earlier = earlier.parent;
  const before = earlier.view.position.players[seat - 1];
  const now = position.players[seat - 1];
  const unseen = (latestMoves()[0]?.parent ?? node).view.position.players[seat - 1];
  const toMove = moves.length > 0 && position.to_move === seat;
  const isNow = node === state.node;
  const isYourTurn = toMove && isNow && seat === yourSeat() && isLive(state.lines);
  const turn = toMove && !endsAt(node) && (isYourTurn ? "your turn" : "to move");
  const badge = turn || (resultAt(node)?.winners.includes(seat) && "winner");
  const parts = {
    position,
    now,
    before,
    unseen,
    aim,
    tally: tallies[seat - 1],
    targets: toMove && isNow ? openMoves() : [],
  };
  parts.walls = wallsShown(seat);
  const gain = now.score - before.score;
  const level = !state.drill?.shown && state.game.levels[seat - 1];
  return board(seat, {
    toMove: turn,
    isOwn: seat === ownSeat(node),
    header: [
      level && h("span.note", null, level),
      seat === yourSeat() && !(turn && isYourTurn) && h("span.note", null, "you"),
      badge && h("span.badge", null, badge),
      h("span.gain.push", { class: gain < 0 && "lost" }, gain !== 0 && signed(gain)),
      h("span.score", { title: "Score" }, now.score),
    ],
    rows: range(5).map((row) => [line(parts, row), wallRow(parts, row)]),
    footer: [floor(parts, seat), moves.length > 0 && !endsAt(node) && projection(parts.tally)],
  });
}
