// The game's moves, its side lines and the previewed line, and the buttons that step through them.

import { askHere, bestHere } from "../analysis.js";
import { h } from "../dom.js";
import { act, dealAfter, inTurn, lastOwnStep } from "../game.js";
import * as lines from "../model/lines.js";
import { isDeal, moveOf, path } from "../model/positions.js";
import { canMove, play, takeBack } from "../moving.js";
import { judgements, markOf } from "../review.js";
import { editDeal } from "../setup.js";
import { state } from "../state.js";
import { earlyEnd, percent, playerName } from "../words.js";
import { button, card, iconButton, undoButtons } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { moveLabel } from "./pieces.js";

const DOUBLE_TAP_MS = 400;

let playedAt = -DOUBLE_TAP_MS;

function entry(node, judged, inPreview = false) {
  const { parent, step, view } = node;
  const isShown = node === state.node && inPreview === Boolean(state.lines.preview);
  const onclick = () => act((now) => lines.show(inPreview ? now : { ...now, preview: null }, node));
  const props = { "aria-current": isShown, tabindex: isShown ? null : -1, onclick };
  if (!parent || isDeal(step)) {
    return h("button.step.round", props, !parent && view.phase === "deal" ? "Start" : `Round ${view.position.round}`);
  }
  const seat = parent.view.position.to_move;
  const title = `${playerName(seat)}: ${moveOf(parent.view, step).text}`;
  const mark =
    markOf(judged.get(node)) && h("span.mark", { class: judged.get(node).verdict }, markOf(judged.get(node)));
  return h("button.step", { ...props, class: `seat-${seat}`, title }, moveLabel(step), mark);
}

// A line's steps, each followed by the side lines that could have replaced it.
function line(first, judged) {
  const items = [entry(first, judged)];
  for (let node = first; node; ) {
    const { next, others } = lines.following(state.lines, node);
    if (next) items.push(entry(next, judged));
    for (const side of others) {
      items.push(h("div.side-line.steps", { role: "group", "aria-label": "Side line" }, line(side, judged)));
    }
    node = next;
  }
  return items;
}

function previewed({ from, last }) {
  const steps = path(last)
    .slice(from.depth + 1)
    .map((node) => entry(node, new Map(), true));
  return h("div.previewed.steps", { key: "previewed", role: "group", "aria-label": "Previewed line" }, steps);
}

const backLabel = ({ preview }) => (!preview || lines.inGame(state.lines, preview.back) ? "Back to the game" : "Back");

// On a phone the cards are below the boards, so the bar that is always in sight carries the next thing to do.
function nextAction() {
  if (state.lines.preview) {
    return h("button.button.best-move", { onclick: () => inTurn(() => act(lines.goBack)) }, backLabel(state.lines));
  }
  const [best, { node }] = [bestHere(), state];
  const onclick = ({ timeStamp }) => {
    if (timeStamp - playedAt < DOUBLE_TAP_MS) return; // not every phone counts taps as a mouse counts clicks
    playedAt = timeStamp;
    inTurn(() => state.node === node && (best ? play(best.move) : askHere({ hint: true, threat: false })));
  };
  const label = best ? ["Play", moveLabel(best.move), h("b", null, percent(best.win))] : "Hint";
  return h("button.button.best-move", { onclick, disabled: !node.view.moves.length || !canMove() }, label);
}

function stepper() {
  const arrow = (label, action, isPossible, d) => iconButton(label, () => inTurn(() => act(action)), isPossible, d);
  return h(
    "div.stepper.dock",
    { key: "stepper" },
    arrow("To the start", lines.toStart, state.node.parent, "M5 4v12M15 4l-6 6 6 6"),
    arrow("Step back", lines.stepBack, state.node.parent, "M13 4l-6 6 6 6"),
    nextAction(),
    arrow("Step on", lines.stepOn, lines.nextNode(state.lines), "M7 4l6 6-6 6"),
    arrow("To the end", lines.toEnd, lines.endNode(state.lines) !== state.node, "M15 4v12M5 4l6 6-6 6"),
  );
}

function endingRow() {
  const ending = lines.isLive(state.lines) && lines.endingAt(state.lines, state.node);
  if (!ending) return null;
  const playOn = button("Play on", () => act(lines.end, null), { class: "small push" });
  return h("div.row", { key: "ending" }, h("span.name", null, `Game over: ${earlyEnd(ending)}`), playOn);
}

function lineControls() {
  const { preview } = state.lines;
  if (!preview && lines.inGame(state.lines, state.node)) return null;
  const control = (label, action, style) => button(label, () => act(action), { class: ["small", style] });
  return h(
    "div.row",
    { key: "line" },
    control(backLabel(state.lines), lines.goBack, "primary"),
    control(preview ? "Keep as a side line" : "Make it the game", lines.keep),
    !preview && control("Delete", lines.deleteLine),
  );
}

export function movesCard() {
  const nodes = path(state.node);
  const columns = state.node.view.position.players.length === 3 ? 3 : 4;
  const deal = nodes.findLast((node) => isDeal(node.step));
  const travel = (action) => () => inTurn(() => act(action));
  return card(
    "moves",
    "Moves",
    h(
      "header.row",
      null,
      h("h2", null, "Moves"),
      h("span.push"),
      button("Players", () => openDialog("players"), { class: "small", title: "Rename the players, or concede" }),
      deal && dealAfter(deal.parent) === deal && button("Edit deal", () => editDeal(deal), { class: "small" }),
      button("Take back", takeBack, { class: "small", disabled: !lastOwnStep() }),
      undoButtons(state.lines.history, travel(lines.undo), travel(lines.redo)),
    ),
    stepper(),
    h("div.record", { key: "record" }, h("div.turns", { vars: { columns } }, line(nodes[0], judgements()))),
    state.lines.preview && previewed(state.lines.preview),
    lineControls(),
    endingRow(),
  );
}
