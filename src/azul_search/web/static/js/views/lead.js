// What a review leads with: each player's accuracy, the turning points, and the only good moves that were found.

import { h } from "../dom.js";
import { yourSeat } from "../game.js";
import { retry } from "../retry.js";
import { examine, judgements, markOf, mistakes } from "../review.js";
import { cost, counted, inPast, named, percent, playerName, youOrName } from "../words.js";
import { button } from "./controls.js";
import { seatDot, seatName } from "./pieces.js";
import { betterMove, expectedReply, whyInBrief } from "./why.js";

const TURNING_POINTS = 3;

function accuracy({ seat, accuracy: share }) {
  const all = mistakes(seat);
  const props = { class: "small", disabled: !all.length, "aria-label": `Retry the mistakes of ${playerName(seat)}` };
  return h(
    "li",
    null,
    h("b", { title: "100% is the best move every time" }, typeof share === "number" ? percent(share) : "–"),
    h("span.name", null, seatDot(seat), " ", youOrName(seat)),
    button(all.length ? `Retry (${all.length})` : "Retry", () => retry(all[0]), props),
  );
}

function turningPoint([node, judged]) {
  const { seat, verdict, text, comparison } = judged;
  const where = [h("span.verdict", null, verdict), ` in round ${judged.round}. `];
  const gains = comparison?.sentences.filter((_, index) => comparison.differences[index]?.for_better) ?? [];
  const reason = whyInBrief(gains.map(named));
  const said = [
    h(
      "p",
      null,
      where,
      seatName(seat),
      ` ${inPast(text)}, and gave away ${cost(judged)}.`,
      expectedReply(node, judged),
    ),
  ];
  const props = { class: verdict, onclick: () => examine(node) };
  return h("li", null, h("button.turn", props, said, betterMove(judged), reason, h("span.more", null, "Show me")));
}

function wellFound([node, { seat, text, round }]) {
  const said = h("p", null, h("span.mark", null, "! "), seatName(seat), ` ${inPast(text)}, in round ${round}.`);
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
    h("h3", null, "Accuracy"),
    h("ul.accuracies", null, players.map(accuracy)),
    worst.length > 0 && [
      h("h3", null, `${yourSeat() ? "Your turning" : "Turning"} points, the worst first`),
      h("ol", { id: "turning-points" }, worst.map(turningPoint)),
    ],
    found.length > 0 &&
      h(
        "details",
        null,
        h("summary", null, `Well played: ${counted(found.length, "move")} where any other was a mistake`),
        h("ol", null, found.map(wellFound)),
      ),
  );
}
