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
import { chosenSide } from "./why.js";

const LAST_ROUND = { true: "Last round", null: "May be the last round", false: "Not the last round" };

const isAside = () => !state.puzzle && !inGame(state.lines, state.node);

function heading({ phase, position, result }) {
  if (endsAt(state.node)) return `Game over: ${earlyEnd(endingAt(state.lines, state.node))}`;
  const name = playerName(position.to_move);
  if (phase === "over") return `Game over: ${outcome(result)}`;
  const isYours = position.to_move === yourSeat();
  if (phase === "deal") return `Round ${position.round}: ${isYours ? "you start" : `${name} starts`} after the deal`;
  if (isYours) return `Round ${position.round}: ${isLive(state.lines) ? "your turn" : "you to move"}`;
  if (isEngine(position.to_move) && isAside()) return `Round ${position.round}: you move for ${name}`;
  if (lessonHere()) return `Round ${position.round}: ${lessonHere().judged ? "another try?" : "the tutor looks…"}`;
  const doing = isAway() || state.notices.opponent ? "waits for the engine" : "is thinking…";
  return `Round ${position.round}: ${name} ${enginesTurn() ? doing : "to move"}`;
}

// Two moves are compared in the position before them, though one may have been made since.
function shownNode() {
  return chosenSide()?.from ?? (lessonHere()?.revealed && !state.picked ? state.node.parent : state.node);
}

// The move that the board shows by itself, while the user points at none.
function shownMove() {
  const { node, coming, retry, drill, picked, asked } = state;
  if (coming?.parent === node && enginesTurn()) return coming.step;
  if (chosenSide() && !picked) return chosenSide().move;
  if (drill?.outcome?.solved === false) return drill.outcome.judged.best;
  if (picked) return null;
  if (lessonHere()?.revealed) return lessonHere().judged.best;
  if (retry) return retry.revealed && !retry.tried && judgements().get(retry.mistake).best;
  if (examinedHere()) return judgements().get(examinedHere()).best;
  return asked?.node === node && asked.hint && bestHere()?.move;
}

function middle(node, aim) {
  if (resultAt(node)) return resultSheet(node);
  return isScored(node) ? scoringSheet(node) : tableInPlay(node.view, aim);
}

export function stageInPlay() {
  const [node, { analysis, drill }] = [shownNode(), state];
  const { view } = node;
  const title = node === state.node ? heading(view) : `Round ${view.position.round}: before the move`;
  const mover = (!state.picked && analysis?.node === node && analysis.threat && view.threat) || view;
  const move = moveOf(mover, node === state.node && state.pointed) ?? (mover === view && moveOf(view, shownMove()));
  const aside = !state.puzzle && (state.lines.preview ? "Preview" : !inGame(state.lines, node) && "Side line");
  return [
    h(
      "div.status",
      null,
      h("h2.name", { id: "heading", "aria-live": "polite" }, title),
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
