// The position in play: the status line, the table and the boards.

import { h } from "../dom.js";
import { isAway } from "../engine.js";
import { endsAt } from "../game.js";
import { endingAt, inGame } from "../model/lines.js";
import { moveOf } from "../model/positions.js";
import { enginesTurn } from "../opponent.js";
import { judgements } from "../review.js";
import { state } from "../state.js";
import { earlyEnd, playerName } from "../words.js";
import { boardInPlay } from "./board.js";
import { layout, supply } from "./pieces.js";
import { outcome, resultSheet } from "./result.js";
import { tableInPlay } from "./table.js";

const LAST_ROUND = { true: "Last round", null: "May be the last round", false: "Not the last round" };

function heading({ phase, position, result }) {
  if (endsAt(state.node)) return `Game over: ${earlyEnd(endingAt(state.lines, state.node))}`;
  const name = playerName(position.to_move);
  if (phase === "over") return `Game over: ${outcome(result)}`;
  if (phase === "deal") return `Round ${position.round}: ${name} starts after the deal`;
  const doing = isAway() || state.notices.opponent ? "waits for the engine" : "is thinking…";
  return `Round ${position.round}: ${name} ${enginesTurn() ? doing : "to move"}`;
}

export function stageInPlay() {
  const { node, analysis, retry, drill } = state;
  const { view } = node;
  const mover = (!state.picked && analysis?.node === node && analysis.threat && view.threat) || view;
  const revealed = retry?.revealed && !retry.tried && !state.picked && judgements().get(retry.mistake).best;
  const answer = drill?.outcome?.solved === false ? drill.outcome.judged.best : revealed;
  const move = moveOf(mover, state.pointed) ?? (answer && moveOf(view, answer));
  const aside = !state.puzzle && (state.lines.preview ? "Preview" : !inGame(state.lines, node) && "Side line");
  return [
    h(
      "div.status",
      null,
      h("h2.name", { id: "heading", "aria-live": "polite" }, heading(view)),
      view.moves.length > 0 &&
        !endsAt(node) &&
        h("span.chip", { class: view.last_round && "last" }, LAST_ROUND[view.last_round]),
      aside && h("span.chip.aside", null, aside),
      supply(view.position, !drill?.shown && state.game.lidUnknown),
    ),
    layout(view.position, view.result ? resultSheet(view) : tableInPlay(view, move || state.picked), (seat) =>
      boardInPlay(node, seat, (seat === mover.position.to_move && move) || null),
    ),
  ];
}
