// The game, its side lines and a previewed line. Each action takes the lines and gives new ones.
//
//   history   of {game, sides, ending}: the last node of the game, and of each side line. An ending is {line, fields}:
//             the position at which the game stops early, and the record's fields that say why.
//   recorded  the last node of the record that was opened, which Take back leaves whole
//   preview   {from, last, back}: a line that is only looked at. It is never stored.
//   at        the node shown
//   home      the node of the game that was last shown

import * as history from "./history.js";
import { leadsTo, path } from "./positions.js";

export function begin(recorded, ending = null) {
  const [at] = path(recorded);
  const first = { game: recorded, sides: [], ending };
  return { history: history.startHistory(first), recorded, preview: null, at, home: at };
}

export const gameOf = (lines) => lines.history.present.game;
export const sidesOf = (lines) => lines.history.present.sides;
export const inGame = (lines, node) => leadsTo(node, gameOf(lines));
export const isKept = (lines, node) => inGame(lines, node) || sidesOf(lines).some((side) => leadsTo(node, side));

// Why the game ends at this node though moves are left, as the record's fields. Null if it does not.
export function endingAt(lines, node) {
  const { ending } = lines.history.present;
  return ending?.line === node.view.line ? ending.fields : null;
}

// Whether a step made now would go on with the game.
export const isLive = (lines) => !lines.preview && lines.at === gameOf(lines);

// The steps that follow a node: the one that goes on with its own line, if any, and those that start side lines.
export function following(lines, node) {
  const through = [gameOf(lines), ...sidesOf(lines)].filter((last) => last !== node && leadsTo(node, last));
  const nodes = [...new Set(through.map((last) => path(last)[node.depth + 1]))];
  return node === gameOf(lines) ? { next: undefined, others: nodes } : { next: nodes[0], others: nodes.slice(1) };
}

// Shows a node. One that is in no line is previewed.
export function show(lines, at) {
  const { preview } = lines;
  if (preview && at.depth > preview.from.depth && leadsTo(at, preview.last)) return { ...lines, at };
  if (isKept(lines, at)) return { ...lines, at, preview: null, home: inGame(lines, at) ? at : lines.home };
  const from = path(at).findLast((node) => isKept(lines, node));
  return previewLine(lines, from, at, at);
}

export function previewLine(lines, start, last, at) {
  const from = path(start).findLast((node) => isKept(lines, node));
  return { ...lines, at, preview: { from, last, back: lines.preview?.back ?? lines.at } };
}

export function nextNode(lines) {
  if (lines.preview) return path(lines.preview.last)[lines.at.depth + 1];
  const { next, others } = following(lines, lines.at);
  return next ?? others[0];
}

export function endNode(lines) {
  if (lines.preview) return lines.preview.last;
  return [gameOf(lines), ...sidesOf(lines)].find((last) => leadsTo(lines.at, last));
}

export const stepBack = (lines) => show(lines, lines.at.parent ?? lines.at);
export const stepOn = (lines) => show(lines, nextNode(lines) ?? lines.at);
export const toStart = (lines) => show(lines, path(lines.at)[0]);
export const toEnd = (lines) => show(lines, endNode(lines));

// Goes to another step that was tried at the last fork.
export function switchLine(lines, direction) {
  for (const node of path(lines.at).slice(1).reverse()) {
    const { next, others } = following(lines, node.parent);
    const tried = next ? [next, ...others] : others;
    if (tried.length > 1) return show(lines, tried.at((tried.indexOf(node) + direction) % tried.length));
  }
  return lines;
}

// Leaves a preview or a side line, for the place where it was entered.
export function goBack(lines) {
  const back = lines.preview?.back ?? path(lines.home).findLast((node) => inGame(lines, node));
  return show({ ...lines, preview: null }, back);
}

// The side lines without those that another line holds already. One that grows keeps its place.
function distinct(game, sides) {
  const longest = (side) => sides.reduce((best, other) => (leadsTo(best, other) ? other : best), side);
  return [...new Set(sides.map(longest))].filter((side) => !leadsTo(side, game));
}

// An edit ends Redo. What only Redo could reach is not lost: undoing the edit shows it as side lines.
function edit(lines, game, sides, at, { joined = false, ending = lines.history.present.ending } = {}) {
  const undone = lines.history.future.flatMap((version) => [version.game, ...version.sides]);
  const version = (last, others) => ({ ...lines.history.present, game: last, sides: distinct(last, others) });
  const before = { ...lines.history, present: version(gameOf(lines), [...sidesOf(lines), ...undone]) };
  const edited = joined
    ? { ...before, present: version(game, [...sides, ...undone]), future: [] }
    : history.record(before, { ...version(game, sides), ending });
  return show({ ...lines, history: edited, preview: null }, at);
}

// A step that a person makes from the node shown. It enters the game only at the game's end.
export function play(lines, node, { aside = false } = {}) {
  if (isLive(lines) && !aside) return edit(lines, node, sidesOf(lines), node);
  if (isKept(lines, node) || node === nextNode(lines)) return show(lines, node);
  return edit(lines, gameOf(lines), [...sidesOf(lines), node], node);
}

// A step of the engine's, or a deal that came by itself. It is undone with the edit before it, or it would come again.
export function answer(lines, node) {
  if (!isLive(lines) || node.parent !== lines.at) return lines;
  return edit(lines, node, sidesOf(lines), node, { joined: true });
}

// Ends the game where it stands, for the reason in `fields`. With null it goes on again.
export function end(lines, fields) {
  const game = gameOf(lines);
  return edit(lines, game, sidesOf(lines), game, { ending: fields && { line: game.view.line, fields } });
}

// Takes back `first` and all after it, from the end of the line shown. A finished or opened game stays whole.
export function takeBack(lines, first) {
  const [game, sides] = [gameOf(lines), sidesOf(lines)];
  if (isLive(lines) && !game.view.result && !leadsTo(first, lines.recorded)) {
    return edit(lines, first.parent, sides, first.parent);
  }
  if (lines.preview || !sides.includes(lines.at) || inGame(lines, first)) return show(lines, first.parent);
  const shortened = sides.map((side) => (side === lines.at ? first.parent : side));
  return edit(lines, game, shortened, first.parent);
}

// Makes the line that ends at `last` the game, and the game a side line.
// A game that goes on past its ending has none.
export function makeGame(lines, last, at = lines.at) {
  const goesOn = path(last).some((node) => node !== last && endingAt(lines, node));
  return edit(lines, last, [gameOf(lines), ...sidesOf(lines)], at, goesOn ? { ending: null } : {});
}

// Puts a corrected line in place of the game. If steps had to be left out of it, the old one stays as a side line.
export function correct(lines, last) {
  return last.depth < gameOf(lines).depth ? makeGame(lines, last, last) : edit(lines, last, sidesOf(lines), last);
}

// A preview becomes a side line, and a side line becomes the game.
export function keep(lines) {
  if (lines.preview) return edit(lines, gameOf(lines), [...sidesOf(lines), lines.preview.last], lines.at);
  return inGame(lines, lines.at) ? lines : makeGame(lines, endNode(lines));
}

export function deleteLine(lines) {
  if (lines.preview || inGame(lines, lines.at)) return lines;
  const first = path(lines.at).findLast((node) => node.parent && following(lines, node.parent).next !== node);
  const sides = sidesOf(lines).map((side) => (leadsTo(first, side) ? first.parent : side));
  return edit(lines, gameOf(lines), sides, first.parent);
}

// Shows what has changed: the game's end, or else a side line that has come back.
function travel(lines, moved) {
  if (moved === lines.history) return lines;
  const after = { ...lines, history: moved, preview: null };
  const returned = sidesOf(after).find((side) => !isKept(lines, side));
  const nearest = path(lines.at).findLast((node) => isKept(after, node));
  const isSameGame =
    gameOf(after) === gameOf(lines) && moved.present.ending?.line === lines.history.present.ending?.line;
  return show(after, isSameGame ? (returned ?? nearest) : gameOf(after));
}

export const undo = (lines) => travel(lines, history.undo(lines.history));
export const redo = (lines) => travel(lines, history.redo(lines.history));
