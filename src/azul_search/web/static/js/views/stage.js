// The position in play: the status line, the table and the boards.

import { bestHere } from "../analysis.js";
import { h } from "../dom.js";
import { isAway } from "../engine.js";
import { endsAt, isEngine, resultAt, yourSeat } from "../game.js";
import { endingAt, inGame, isLive } from "../model/lines.js";
import { moveOf } from "../model/positions.js";
import { enginesTurn } from "../opponent.js";
import { examinedHere, judgements } from "../review.js";
import { state } from "../state.js";
import { lessonHere } from "../tutor.js";
import { earlyEnd, playerName } from "../words.js";
import { boardInPlay } from "./board.js";
import { layout, supply } from "./pieces.js";
import { outcome, resultSheet } from "./result.js";
import { isScored, scoringSheet } from "./scoring.js";
import { tableInPlay } from "./table.js";

const LAST_ROUND = { true: "Last round", null: "May be the last round", false: "Not the last round" };

const isAside = () => !state.puzzle && !inGame(state.lines, state.node);

function heading({ phase, position, result }) {
  if (endsAt(state.node)) return `Game over: ${earlyEnd(endingAt(state.lines, state.node))}`;
  const name = playerName(position.to_move);
  if (phase === "over") return `Game over: ${outcome(result)}`;
  if (phase === "deal") return `Round ${position.round}: ${name} starts after the deal`;
  if (position.to_move === yourSeat() && isLive(state.lines)) return `Round ${position.round}: your turn`;
  if (isEngine(position.to_move) && isAside()) return `Round ${position.round}: you move for ${name}`;
  if (lessonHere()) return `Round ${position.round}: ${lessonHere().judged ? "another try?" : "the tutor looks…"}`;
  const doing = isAway() || state.notices.opponent ? "waits for the engine" : "is thinking…";
  return `Round ${position.round}: ${name} ${enginesTurn() ? doing : "to move"}`;
}

// The move that the board shows by itself, while the user points at none.
function shownMove() {
  const { node, coming, retry, drill, picked, asked } = state;
  if (coming?.parent === node && enginesTurn()) return coming.step;
  if (drill?.outcome?.solved === false) return drill.outcome.judged.best;
  if (picked) return null;
  if (retry) return retry.revealed && !retry.tried && judgements().get(retry.mistake).best;
  if (examinedHere()) return judgements().get(examinedHere()).best;
  return asked?.node === node && asked.hint && bestHere()?.move;
}

function middle(node, aim) {
  if (resultAt(node)) return resultSheet(node);
  return isScored(node) ? scoringSheet(node) : tableInPlay(node.view, aim);
}

export function stageInPlay() {
  const { node, analysis, drill } = state;
  const { view } = node;
  const mover = (!state.picked && analysis?.node === node && analysis.threat && view.threat) || view;
  const move = moveOf(mover, state.pointed) ?? (mover === view && moveOf(view, shownMove()));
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
    layout(view.position, middle(node, move || state.picked), (seat) =>
      boardInPlay(node, seat, (seat === mover.position.to_move && move) || null),
    ),
  ];
}
