// Why one move beats another, and the buttons that show each on the board with the walls that it is likely to build.

import { h } from "../dom.js";
import { moveOf } from "../model/positions.js";
import { state, update } from "../state.js";
import { midSentence, named, youOrNameWithin } from "../words.js";
import { button } from "./controls.js";

const REASONS_IN_BRIEF = 2;

export const betterMove = ({ best_text: text }) =>
  h("p", null, h("b.verdict.best", null, "Better:"), ` ${midSentence(text)}.`);

export const kindOf = (judged) => state.about.kinds[judged.comparison?.kind];

// What the next player would do after the judged move, which leads to `node`.
export function expectedReply({ view }, { seat, pv }) {
  const [next, reply] = [view.position.to_move, moveOf(view, pv[1])];
  return reply && next !== seat && ` Then ${youOrNameWithin(next)} can ${midSentence(reply.text)}.`;
}

// For a card that leads to the whole comparison. `gains` are the sentences that speak for the better move.
export const whyInBrief = (gains) =>
  gains.length > 0 && h("p.note", null, `Why: ${gains.slice(0, REASONS_IN_BRIEF).join(" ")}`);

// The compared move that is chosen. A move that the user has begun needs the position that it is made in.
export function chosenSide() {
  const { walls, node, picked } = state;
  return walls?.node === node && (!picked || walls.from === node) ? walls : null;
}

// How often a seat's wall spaces get filled after the move that was chosen, and after the other one.
export function wallsShown(seat) {
  if (!chosenSide()) return null;
  const { comparison, side } = chosenSide();
  const other = side === "better" ? "worse" : "better";
  return [side, other].map((each) => comparison[`${each}_reached`][seat - 1].wall);
}

function sideButtons(comparison, from, labels, isSecret) {
  const chosen = chosenSide()?.comparison === comparison && chosenSide().side;
  const choice = (side) => {
    const move = side === "better" && isSecret ? null : comparison[side];
    const choose = () => update({ walls: side === chosen ? null : { node: state.node, from, comparison, side, move } });
    return button(labels[side], choose, { class: "small", "aria-pressed": side === chosen });
  };
  const key = "On the wall: how often each space gets filled, in %. Green is more than with the other move, red less.";
  return [h("div.row.note", null, "Show", choice("better"), choice("worse")), chosen && h("p.note", null, key)];
}

// On a phone only the mover's board is in view.
function seeBoard(seat) {
  const onclick = () => update({ focus: `.board.seat-${seat}` });
  return h("button.see-board", { type: "button", onclick }, "See that board");
}

// Both moves are made at the node `from`. With `isSecret` the board does not give the better one away.
// A review from an earlier release has no comparison.
export function why(comparison, from, options = {}) {
  if (!comparison) return null;
  const { better = "the better move", worse = "the game's move", heading = `With ${better}:`, isSecret } = options;
  const { sentences, differences, games } = comparison;
  const item = (sentence, index) => {
    const { for_better: isGain, seat } = differences[index] ?? {};
    const isElsewhere = seat && seat !== from.view.position.to_move;
    return h("li", { class: isGain === false && "price" }, named(sentence), isElsewhere && [" ", seeBoard(seat)]);
  };
  return h(
    "div.why",
    { key: "why" },
    differences.length > 0 &&
      h("b", { title: `Averages of ${games} games from each move, on the same deals` }, heading),
    h("ul.reasons", null, sentences.map(item)),
    games > 0 && sideButtons(comparison, from, { better, worse }, isSecret),
  );
}
