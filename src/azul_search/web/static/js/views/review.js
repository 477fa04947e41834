// The review of the game, and the puzzles made of its mistakes.

import { h } from "../dom.js";
import { enterLine, yourSeat } from "../game.js";
import { gameOf } from "../model/lines.js";
import { path } from "../model/positions.js";
import { nextPuzzle, puzzles, retry, reveal, stopRetry, tryAgain } from "../retry.js";
import {
  cancelReview,
  currentReview,
  examinedHere,
  judgements,
  markOf,
  mistakes,
  nextMistake,
  startReview,
} from "../review.js";
import { state } from "../state.js";
import { cost, inPast, midSentence, signed, youOrName, youOrNameWithin } from "../words.js";
import { button, card, progressBar, withError } from "./controls.js";
import { graph } from "./graph.js";
import { reasonList } from "./hints.js";
import { lead } from "./lead.js";
import { seatDot } from "./pieces.js";
import { betterMove, expectedReply, kindOf, why } from "./why.js";

const small = { class: "small" };
const TOTALS_KEY =
  "Points lost: what the best moves would have gained, added up. Luck: the chance to win that the deals gave or took. ± is how far off a figure may be.";
const signedPercent = (change) => `${signed(100 * change)}%`;

function judgement(judged, mover, reply, ...more) {
  const kind = kindOf(judged) && ` (${midSentence(kindOf(judged))})`;
  const verdict = [h("span.verdict", null, judged.verdict), kind, `. ${mover} ${inPast(judged.text)}.`];
  const loss =
    judged.verdict === "best" ? judged.only_good && " It was the only good move!" : ` It gives away ${cost(judged)}.`;
  return h("div.judgement", { key: "judgement", class: judged.verdict }, h("p", null, verdict, loss, reply), more);
}

// The first release's reviews have no errors, and so nothing `shown`.
const figures = ({ move, best, shown }) =>
  shown && h("p.note", null, `${move} against ${best}: ${shown.loss} of win chance, ${shown.points_lost} points.`);

// What the review says of the step that led here.
function here({ result, last }) {
  const node = examinedHere() ?? state.node;
  const judged = !state.lines.preview && judgements().get(node);
  if (judged?.verdict === "best") return judgement(judged, youOrName(judged.seat));
  if (judged) {
    const showBest = () => enterLine(node.parent, judged.best_pv);
    const actions = [
      markOf(judged) && button("Retry", () => retry(node), small),
      button("Show the best move", showBest, small),
    ];
    const better = markOf(judged) && [betterMove(judged), why(judged.comparison, node.parent)];
    const reply = markOf(judged) && expectedReply(node, judged);
    return judgement(judged, youOrName(judged.seat), reply, better, h("div.row", null, actions), figures(judged));
  }
  const deal = result.deals.find(({ step }) => path(last)[(step ?? -1) + 1] === node);
  const lucks = deal?.luck.map(
    (luck, index) => `${youOrNameWithin(index + 1)} ${deal.shown?.luck[index] ?? signedPercent(luck)}`,
  );
  return deal && h("p.judgement", { key: "luck" }, `Luck of this deal: ${lucks.join(", ")}.`);
}

function summary(players) {
  const marks = Object.entries(state.about.marks);
  const head = [
    h("td"),
    marks.map(([verdict, mark]) =>
      h("th", { title: verdict, "aria-label": verdict }, h("span.mark", { class: verdict }, mark)),
    ),
    h("th", null, "Points lost"),
    h("th", null, "Luck"),
  ];
  const row = ({ seat, verdicts, points_lost: points, luck, shown }) => {
    const totals = shown ? [shown.points_lost, shown.luck] : [points.toFixed(0), signedPercent(luck)];
    const figures = [...marks.map(([verdict]) => verdicts[verdict]), ...totals.map(withError)];
    const cells = figures.map((cell) => h("td", null, cell));
    return h("tr", null, h("th.name", { scope: "row" }, seatDot(seat), " ", youOrName(seat)), cells);
  };
  const key = marks.map(([verdict, mark]) => [h("span.mark", { class: verdict }, mark), ` ${verdict}. `]);
  return [
    h("table.summary", null, h("thead", null, h("tr", null, head)), h("tbody", null, players.map(row))),
    h("p.note", { key: "key" }, key, TOTALS_KEY),
  ];
}

export function reviewCard() {
  const { reviewing } = state;
  const review = currentReview();
  const last = gameOf(state.lines);
  const header = (...controls) => h("header.row", null, h("h2", null, "Review"), h("span.push"), controls);
  if (reviewing) {
    const cancel = button("Cancel", null, { ...small, onclick: cancelReview });
    return card("review", "Review", header(cancel), progressBar("Review", reviewing.done / reviewing.total));
  }
  const start = (label) => button(label, () => void startReview(), small);
  const deeper = { ...small, title: "Review again, with about eight times the time" };
  if (!review) return last.parent && card("review", "Review", header(start("Judge every move")));
  return card(
    "review",
    "Review",
    header(
      review.last !== last && start("Update"),
      review.last === last &&
        (review.isDeep ? h("span.note", null, "Deep") : button("Look deeper", () => void startReview(true), deeper)),
      button("Next mistake", nextMistake, { ...small, disabled: !mistakes(yourSeat()).length }),
    ),
    examinedHere() && here(review),
    lead(review.result),
    review.result.graph.length > 0 && graph(review),
    review.result.complete === false && h("p.note", null, "Time ran out, so the review covers the game's start only."),
    summary(review.result.players),
    !examinedHere() && here(review),
  );
}

export function retryCard() {
  const { mistake, tried, judged, revealed } = state.retry;
  const original = judgements().get(mistake);
  const all = puzzles();
  const isSolved = judged && !markOf(judged);
  const { best_text: best, best_reasons: reasons } = judged ?? original;
  const answer = h(
    "div.judgement.best",
    { key: "answer" },
    judged?.verdict !== "best" && h("b", null, `Best: ${best}.`),
    why(original.comparison, mistake.parent, {
      heading: `With ${original.best_text === best ? "the best move" : `"${original.best_text}"`}, rather than the game's:`,
    }) ?? reasonList(reasons),
  );
  const clue =
    judged?.comparison &&
    h(
      "details",
      { key: "clue" },
      h("summary", null, "Why not? A clue"),
      h("p.note", null, expectedReply(tried, judged)),
      why(judged.comparison, mistake.parent, { better: "a better move", worse: "your try", isSecret: true }),
    );
  const rivals = original.wins.flatMap((_, index) => (index + 1 === original.seat ? [] : youOrNameWithin(index + 1)));
  const origin = `In round ${original.round} against ${rivals.join(" and ")}, ${youOrNameWithin(original.seat)}`;
  const isOver = isSolved || revealed;
  return h(
    "section.card.dock",
    { id: "retry", key: "retry", "aria-label": "Retry" },
    h(
      "header.row",
      null,
      h("h2", { class: isSolved && "solved" }, isSolved ? "Solved!" : judged ? "Not yet" : "Find a better move"),
      h("span.note.push", null, `${all.indexOf(mistake) + 1} of ${all.length}`),
    ),
    h(
      "p",
      { class: (tried || isOver) && "note" },
      `${origin} ${inPast(original.text)}, and gave away ${cost(original)}.`,
    ),
    h(
      "div.stack",
      { key: "outcome", "aria-live": "polite" },
      tried && (judged ? judgement(judged, "You") : h("p.note", null, "Judging…")),
      isOver ? answer : clue,
    ),
    h(
      "div.row",
      { key: "actions" },
      tried && !isSolved && button("Try again", tryAgain, { class: !isOver && "primary" }),
      !isOver && button("Show the answer", reveal),
      button(isOver ? "Next" : "Skip", nextPuzzle, { class: isOver && "primary" }),
      button("Stop", stopRetry),
    ),
  );
}
