// The game's moves, its side lines and the previewed line.

import { h } from "../dom.js";
import { act, dealAfter, inTurn, lastOwnStep } from "../game.js";
import * as lines from "../model/lines.js";
import { isDeal, moveOf, path } from "../model/positions.js";
import { takeBack } from "../moving.js";
import { examine, examinedHere, judgements, markOf } from "../review.js";
import { editDeal } from "../setup.js";
import { state } from "../state.js";
import { withoutVerb } from "../words.js";
import { button, card, undoButtons } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { moveLabel, seatName } from "./pieces.js";

function entry(node, judged, inPreview = false) {
  const { parent, step, view } = node;
  const isShown = node === (examinedHere() ?? state.node) && inPreview === Boolean(state.lines.preview);
  const onclick = () => (inPreview ? act(lines.show, node) : examine(node));
  const props = { "aria-current": isShown, tabindex: isShown ? null : -1, onclick };
  if (!parent || isDeal(step)) {
    const label = !parent && view.phase === "deal" ? "Start" : `Round ${view.position.round}`;
    return h("button.step.round", props, h("span.notation", null, label));
  }
  const { text } = moveOf(parent.view, step);
  const mark = judged.get(node)?.only_good ? "!" : markOf(judged.get(node));
  const notation = [h("code", null, step), mark && h("span.mark", { class: judged.get(node).verdict }, mark)];
  const said = [seatName(parent.view.position.to_move), moveLabel(step, withoutVerb(text))];
  return h("button.step", { ...props, title: text }, said, h("span.notation", null, notation));
}

// A line's steps, each followed by the side lines that could have replaced it.
function line(first, judged) {
  const items = [entry(first, judged)];
  for (let node = first; node; ) {
    const { next, others } = lines.following(state.lines, node);
    if (next) items.push(entry(next, judged));
    for (const side of others) {
      items.push(h("div.side-line", { role: "group", "aria-label": "Side line" }, line(side, judged)));
    }
    node = next;
  }
  return items;
}

function previewed({ from, last }) {
  const steps = path(last)
    .slice(from.depth + 1)
    .map((node) => entry(node, new Map(), true));
  return h("div.previewed", { key: "previewed", role: "group", "aria-label": "Previewed line" }, steps);
}

export function movesCard() {
  const nodes = path(state.node);
  const deal = nodes.findLast((node) => isDeal(node.step));
  const isAside = !state.lines.preview && !lines.inGame(state.lines, state.node);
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
    h("div.record", { key: "record" }, h("div.turns", null, line(nodes[0], judgements()))),
    state.lines.preview && previewed(state.lines.preview),
    isAside &&
      h(
        "div.row",
        { key: "side" },
        button("Delete the side line", () => act(lines.deleteLine), { class: "small" }),
      ),
  );
}
