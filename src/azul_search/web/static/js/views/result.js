// The end of a game: who won and why, and each player's bonuses by kind.

import { h } from "../dom.js";
import { startReview } from "../review.js";
import { state } from "../state.js";
import { counted, playerName, range, signed } from "../words.js";
import { button } from "./controls.js";
import { seatDot } from "./pieces.js";

const KINDS = { row: "Rows", column: "Columns", colour: "Colours" };

export function outcome({ winners }) {
  return `${winners.map(playerName).join(" and ")} ${winners.length > 1 ? "share the win" : "wins"}`;
}

function tiebreak({ result: { scores, winners }, tallies, position }) {
  const top = Math.max(...scores);
  const tied = range(scores.length).filter((seat) => scores[seat - 1] === top);
  if (tied.length < 2) return null;
  if (position.tiebreak === "none") return `Tied on ${counted(top, "point")}, and this game has no tiebreak.`;
  const rows = tied.map((seat) => `${playerName(seat)} has ${tallies[seat - 1].rows.length}`).join(", ");
  const decides = winners.length < tied.length ? "so complete rows decide" : "and on complete rows too";
  return `Tied on ${counted(top, "point")}, ${decides}: ${rows}.`;
}

export function resultSheet(view) {
  const { result, tallies } = view;
  const row = (seat) => {
    const [tally, score] = [tallies[seat - 1], result.scores[seat - 1]];
    const bonuses = Object.keys(KINDS).map((kind) => {
      const count = tally[`${kind}s`].length;
      return h("td", { title: `${count} complete` }, count ? signed(count * state.about.bonuses[kind]) : "–");
    });
    const name = h("th.name", { scope: "row" }, seatDot(seat), " ", playerName(seat));
    return h("tr", null, name, h("td", null, score - tally.bonus), bonuses, h("td", null, h("b", null, score)));
  };
  const head = ["", "Tiles", ...Object.values(KINDS), "Total"].map((title) => h("th", null, title));
  const seats = range(tallies.length).sort((a, b) => result.scores[b - 1] - result.scores[a - 1]);
  const canReview = !state.game.review && !state.puzzle && !state.reviewing && state.node.parent;
  return h(
    "section.card.result",
    { key: "result", "aria-label": "Result" },
    h("h2", null, outcome(result)),
    h("table.summary", null, h("thead", null, h("tr", null, head)), h("tbody", null, seats.map(row))),
    tiebreak(view) && h("p.judgement", null, tiebreak(view)),
    canReview && button("Review the game", () => void startReview(), { class: "primary" }),
  );
}
