// Why one move beats another, and the buttons that show on the walls what each is likely to build.

import { h } from "../dom.js";
import { state, update } from "../state.js";
import { midSentence, named } from "../words.js";
import { button } from "./controls.js";

export const betterMove = ({ best_text: text }) =>
  h("p", null, h("b.verdict.best", null, "Better:"), ` ${midSentence(text)}.`);

export const kindOf = (judged) => state.about.kinds[judged.comparison?.kind];

// How often a seat's wall spaces get filled after the move that was chosen, and after the other one.
export function wallsShown(seat) {
  const { node, comparison, side } = state.walls ?? {};
  if (node !== state.node) return null;
  const other = side === "better" ? "worse" : "better";
  return [side, other].map((each) => comparison[`${each}_reached`][seat - 1].wall);
}

function wallButtons(comparison, worse) {
  const isOn = (side) =>
    state.walls?.comparison === comparison && state.walls.node === state.node && state.walls.side === side;
  const choice = (label, side) =>
    button(label, () => update({ walls: isOn(side) ? null : { node: state.node, comparison, side } }), {
      class: "small",
      "aria-pressed": isOn(side),
    });
  return [
    h("div.row.note", null, "Walls after the", choice("better move", "better"), choice(worse, "worse")),
    (isOn("better") || isOn("worse")) &&
      h(
        "p.note",
        null,
        "How often each space ends up filled, in %. Green is more than after the other move, red less.",
      ),
  ];
}

// A review from an earlier release has no comparison.
export function why(comparison, { heading = "With the better move:", worse = "played move" } = {}) {
  if (!comparison) return null;
  const { sentences, differences, games } = comparison;
  const item = (sentence, index) =>
    h("li", { class: differences[index]?.for_better === false && "price" }, named(sentence));
  return h(
    "div.why",
    { key: "why" },
    differences.length > 0 &&
      h("b", { title: `Averages of ${games} games from each move, on the same deals` }, heading),
    h("ul.reasons", null, sentences.map(item)),
    games > 0 && wallButtons(comparison, worse),
  );
}
