// The game's moves and side lines, and the buttons that step through them.

import { askHere, bestHere } from "../analysis.js";
import { h } from "../dom.js";
import * as game from "../game.js";
import { canMove, play } from "../moving.js";
import { judgements, markOf } from "../review.js";
import { state } from "../state.js";
import { departure, isDeal, moveOf, next } from "../tree.js";
import { percent, playerName } from "../words.js";
import { button, card } from "./controls.js";
import { moveLabel } from "./pieces.js";

function entry(node, judged) {
  const { parent, step, view } = node;
  const isShown = node === state.node;
  const props = { "aria-current": isShown, tabindex: isShown ? null : -1, onclick: () => game.show(node) };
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
  for (let node = first; node; node = next(node)) {
    if (next(node)) items.push(entry(next(node), judged));
    for (const side of node.children.filter((child) => child.side)) {
      items.push(h("div.side-line.steps", { role: "group", "aria-label": "Side line" }, line(side, judged)));
    }
  }
  return items;
}

// On a phone the hints are below the boards, so the bar that is always in sight carries the best one.
function bestMove() {
  const best = bestHere();
  const onclick = () => game.inTurn(() => (best ? play(best.move) : askHere({})));
  const disabled = !state.node.view.moves.length || !canMove();
  const label = best ? ["Play", moveLabel(best.move), h("b", null, percent(best.win))] : "Hint";
  return h("button.button.best-move", { onclick, disabled }, label);
}

function stepper() {
  const { parent, children } = state.node;
  const arrow = (label, action, isPossible, d) =>
    h(
      "button.button",
      { "aria-label": label, title: label, "aria-disabled": !isPossible, onclick: () => game.inTurn(action) },
      h("svg", { viewBox: "0 0 20 20", opacity: isPossible ? 1 : 0.3 }, h("path", { d })),
    );
  return h(
    "div.stepper",
    { key: "stepper" },
    arrow("To the start", game.toStart, parent, "M5 4v12M15 4l-6 6 6 6"),
    arrow("Step back", game.stepBack, parent, "M13 4l-6 6 6 6"),
    bestMove(),
    arrow("Step on", game.stepOn, children.length, "M7 4l6 6-6 6"),
    arrow("To the end", game.toEnd, next(state.node), "M15 4v12M5 4l6 6-6 6"),
  );
}

export function movesCard() {
  const { root } = state.game;
  const isAside = departure(state.node);
  const small = { class: "small" };
  const columns = root.view.position.players.length === 3 ? 3 : 4;
  return card(
    "moves",
    "Moves",
    h(
      "header.row",
      null,
      h("h2", null, "Moves"),
      h("span.push"),
      isAside
        ? [
            button("Back to the game", game.backToGame, { class: "small primary" }),
            button("Keep", game.keepLine, { ...small, title: "Make this line the game" }),
            button("Delete", game.deleteLine, { ...small, title: "Delete this line" }),
          ]
        : button("Take back", game.takeBack, { ...small, disabled: !state.node.parent }),
    ),
    stepper(),
    h("div.record", { key: "record" }, h("div.turns", { vars: { columns } }, line(root, judgements()))),
  );
}
