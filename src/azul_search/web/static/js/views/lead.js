// What a review leads with: each player's accuracy, the turning points, and the only good moves that were found.

import { h } from "../dom.js";
import { yourSeat } from "../game.js";
import { examine, judgements, markOf } from "../review.js";
import { cost, inPast, named, percent, playerName } from "../words.js";
import { seatDot, seatName } from "./pieces.js";
import { betterMove } from "./why.js";

const TURNING_POINTS = 3;

const who = (seat) => (seat === yourSeat() ? "You" : seatName(seat));

function accuracies(players) {
  const figure = ({ seat, accuracy }) =>
    h("li", null, h("b", null, percent(accuracy)), h("span.name", null, seatDot(seat), " ", playerName(seat)));
  const known = players.filter(({ accuracy }) => typeof accuracy === "number");
  const title = "100% is the best move every time";
  return known.length > 0 && [h("h3", { title }, "Accuracy"), h("ul.accuracies", { title }, known.map(figure))];
}

function turningPoint([node, judged]) {
  const { seat, verdict, text, comparison } = judged;
  const where = [h("span.verdict", null, verdict), ` in round ${judged.round}. `];
  const reason = comparison?.differences.length > 0 && h("p.note", null, `Why: ${named(comparison.sentences[0])}`);
  const said = [h("p", null, where, who(seat), ` ${inPast(text)}, and gave away ${cost(judged)}.`)];
  const props = { class: verdict, onclick: () => examine(node) };
  return h("li", null, h("button.turn", props, said, betterMove(judged), reason, h("span.more", null, "Show me")));
}

function wellFound([node, { seat, text, round }]) {
  const said = h("p", null, h("span.mark", null, "! "), who(seat), ` ${inPast(text)}, in round ${round}.`);
  return h("li", null, h("button.turn.best", { onclick: () => examine(node) }, said));
}

// Against the engine, only the user's own moves are listed.
export function lead({ players }) {
  const moves = [...judgements()].filter(([, { seat }]) => seat === (yourSeat() ?? seat));
  const worst = moves
    .filter(([, judged]) => markOf(judged))
    .sort(([, a], [, b]) => b.loss - a.loss || b.points_lost - a.points_lost)
    .slice(0, TURNING_POINTS);
  const found = moves.filter(([, judged]) => judged.only_good);
  return h(
    "div.lead",
    { key: "lead" },
    accuracies(players),
    worst.length > 0 && [
      h("h3", null, `${yourSeat() ? "Your turning" : "Turning"} points, the worst first`),
      h("ol", { id: "turning-points" }, worst.map(turningPoint)),
    ],
    found.length > 0 &&
      h(
        "details",
        null,
        h("summary", null, `Well found: the only good move, ${found.length === 1 ? "once" : `${found.length} times`}`),
        h("ol", null, found.map(wellFound)),
      ),
  );
}
