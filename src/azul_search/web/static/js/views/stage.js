// The position in play: the status line, the table and the boards.

import { h } from "../dom.js";
import { enginesTurn } from "../opponent.js";
import { judgements } from "../review.js";
import { state } from "../state.js";
import { departure, moveOf } from "../tree.js";
import { playerName } from "../words.js";
import { boardInPlay } from "./board.js";
import { layout, supply } from "./pieces.js";
import { outcome, tableInPlay } from "./table.js";

const LAST_ROUND = { true: "Last round", null: "May be the last round", false: "Not the last round" };

function heading({ phase, position, result }) {
  const name = playerName(position.to_move);
  if (phase === "over") return `Game over: ${outcome(result)}`;
  if (phase === "deal") return `Round ${position.round}: ${name} starts after the deal`;
  return `Round ${position.round}: ${name} ${enginesTurn() ? "is thinking…" : "to move"}`;
}

export function stageInPlay() {
  const { node, analysis, retry } = state;
  const { view } = node;
  const mover = (!state.picked && analysis?.node === node && analysis.threat && view.threat) || view;
  const answer = retry?.revealed && !retry.tried && !state.picked && judgements().get(retry.mistake).best;
  const move = moveOf(mover, state.preview) ?? (answer && moveOf(view, answer));
  return [
    h(
      "div.status",
      null,
      h("h2.name", { id: "heading", "aria-live": "polite" }, heading(view)),
      view.moves.length > 0 && h("span.chip", { class: view.last_round && "last" }, LAST_ROUND[view.last_round]),
      !retry && departure(node) && h("span.chip", null, "Side line"),
      supply(view.position),
    ),
    layout(view.position, tableInPlay(view, move || state.picked), (seat) =>
      boardInPlay(node, seat, (seat === mover.position.to_move && move) || null),
    ),
  ];
}
