// The bar that is always in view: what has just happened, the way back to the game, and the buttons that step.
// On a phone the cards are below the boards, so there it carries the hint too.

import { askHere, bestHere } from "../analysis.js";
import { h } from "../dom.js";
import * as game from "../game.js";
import * as lines from "../model/lines.js";
import { moveOf } from "../model/positions.js";
import { canMove, play } from "../moving.js";
import { retry } from "../retry.js";
import { examinedHere, judgements, nextMistake } from "../review.js";
import { state, update } from "../state.js";
import { brief, inPast, percent, playerName, withoutVerb } from "../words.js";
import { button, iconButton } from "./controls.js";
import { reasonList } from "./hints.js";
import { moveLabel, seatName, tile } from "./pieces.js";
import { betterMove, expectedReply, why } from "./why.js";

const { act, inTurn } = game;
const DOUBLE_TAP_MS = 400;

let playedAt = -DOUBLE_TAP_MS;

function told({ parent, step }, ...more) {
  const { text, colour, line, dropped, marker } = moveOf(parent.view, step);
  const extras = [marker && "with the marker", line && dropped > 0 && `${dropped} to the floor`].filter(Boolean);
  const words = ` ${[inPast(text), ...extras].join(", ")}.`;
  return h("p", null, colour && tile(colour), seatName(parent.view.position.to_move), words, more);
}

function advice() {
  const { phase, position } = state.node.view;
  if (game.resultAt(state.node)) return "The game is over.";
  if (phase === "deal") return "The tiles have yet to be dealt.";
  const isEngines = game.isEngine(position.to_move) && lines.inGame(state.lines, state.node);
  if (isEngines || !canMove()) return `${playerName(position.to_move)} starts the round.`;
  return phase === "tiling"
    ? "Pick a lit space of the wall."
    : "Pick tiles of one colour, then a lit line or the floor.";
}

function news() {
  const mistake = examinedHere();
  if (mistake) {
    const judged = judgements().get(mistake);
    const verdict = h("span.verdict", { class: judged.verdict }, `${judged.verdict}.`);
    return [told(mistake, " ", verdict, expectedReply(mistake, judged)), betterMove(judged)];
  }
  const moves = game.latestMoves();
  return moves.length ? moves.map((node) => told(node)) : h("p.note", null, advice());
}

function hint({ move, text, win, reasons = [] }) {
  const chance = h("span.note.push", null, `wins ${percent(win)}`);
  return h("div.hint", { key: "hint" }, h("p", null, moveLabel(move, withoutVerb(text)), chance), reasonList(reasons));
}

function mainButton() {
  const [best, { node }] = [bestHere(), state];
  const onclick = ({ timeStamp }) => {
    if (timeStamp - playedAt < DOUBLE_TAP_MS) return; // not every phone counts taps as a mouse counts clicks
    playedAt = timeStamp;
    inTurn(() => state.node === node && (best ? play(best.move) : askHere({ hint: true, threat: false })));
  };
  const isSearching = state.analysis?.node === node && state.analysis.running;
  const label = best ? `Play ${brief(best.text)}` : isSearching ? "Searching…" : "Hint";
  const disabled = !node.view.moves.length || !canMove() || game.endsAt(node);
  return h("button.button.best-move", { onclick, disabled }, h("span.said", null, label));
}

function stepper() {
  const arrow = (label, action, isPossible, d) => iconButton(label, () => inTurn(() => act(action)), isPossible, d);
  return h(
    "div.stepper",
    { key: "stepper" },
    arrow("To the start", lines.toStart, state.node.parent, "M5 4v12M15 4l-6 6 6 6"),
    arrow("Step back", lines.stepBack, state.node.parent, "M13 4l-6 6 6 6"),
    mainButton(),
    arrow("Step on", lines.stepOn, lines.nextNode(state.lines), "M7 4l6 6-6 6"),
    arrow("To the end", lines.toEnd, lines.endNode(state.lines) !== state.node, "M15 4v12M5 4l6 6-6 6"),
  );
}

function wayBack() {
  const { preview } = state.lines;
  const isAside = !preview && !lines.inGame(state.lines, state.node);
  if (!preview && !isAside && (lines.isLive(state.lines) || !game.isPlaying())) return null;
  const control = (label, action, title) => button(label, action, { class: "small", title });
  const back = !preview || lines.inGame(state.lines, preview.back) ? "Back to the game" : "Back";
  return h(
    "div.row",
    { key: "back" },
    button(back, game.goBack, { class: "small primary" }),
    preview && control("Keep as a side line", () => act(lines.keep)),
    game.mayCorrectMove() &&
      control("Correct the move", game.correctMove, "Put this in the game, and play its later moves again"),
    isAside && control("Play on from here", () => act(lines.keep), "Make this line the game, and the game a side line"),
  );
}

// On a phone the review is out of sight while its mistake is on the board.
function coaching(mistake) {
  const small = { class: "small" };
  const toReview = () => update({ focus: "#review" });
  return [
    h("div.coaching", { key: "why" }, why(judgements().get(mistake).comparison, mistake.parent)),
    h(
      "div.row.coaching",
      { key: "coaching" },
      button("Try it again", () => retry(mistake), { class: "small primary" }),
      button("Next one", nextMistake, small),
      button("The review", toReview, small),
    ),
  ];
}

export function bar() {
  const best = !examinedHere() && !state.lines.preview && bestHere();
  // The engine's move is news until the user has asked for something else.
  const isNews = !best || (game.isPlaying() && state.hints.on);
  // It keeps its room, or the cards below would jump with each move.
  const vars = { lines: Math.max(2, state.node.view.position.players.length - 1) };
  return h(
    "section.card.dock",
    { id: "bar", key: "bar", "aria-label": "Latest move" },
    h("div.news", { key: "news", class: !isNews && "stale", vars, "aria-live": "polite" }, news()),
    best && hint(best),
    examinedHere() && coaching(examinedHere()),
    wayBack(),
    stepper(),
  );
}
