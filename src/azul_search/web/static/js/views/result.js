// The end of a game: who won and why, and each player's bonuses by kind.

import { h } from "../dom.js";
import { rematch } from "../files.js";
import { act, endsAt, resultAt, yourSeat } from "../game.js";
import { end, endingAt, isLive } from "../model/lines.js";
import { showReview } from "../review.js";
import { state } from "../state.js";
import { counted, earlyEnd, playerName, range, signed, youOrName } from "../words.js";
import { button } from "./controls.js";
import { seatDot } from "./pieces.js";
import { isScored, scoring } from "./scoring.js";

const KINDS = { row: "Rows", column: "Columns", colour: "Colours" };

export function outcome({ winners }) {
  if (winners.length === 1 && winners[0] === yourSeat()) return "You win";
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

function scores({ tallies, position }, result, hasBonuses) {
  const row = (seat) => {
    const [tally, score] = [tallies[seat - 1], result.scores[seat - 1]];
    const bonuses = Object.keys(KINDS).map((kind) => {
      const count = tally[`${kind}s`].length;
      return h("td", { title: `${count} complete` }, count ? signed(count * state.about.bonuses[kind]) : "–");
    });
    const name = h("th.name", { scope: "row" }, seatDot(seat), " ", youOrName(seat));
    const parts = hasBonuses && [h("td", null, score - tally.bonus), bonuses];
    return h("tr", null, name, parts, h("td", null, h("b", null, score)));
  };
  const titles = hasBonuses ? ["Tiles", ...Object.values(KINDS), "Total"] : ["Points"];
  const head = ["", ...titles].map((title) => h("th", null, title));
  const won = (seat) => Number(result.winners.includes(seat));
  const seats = range(position.players.length).sort(
    (a, b) => won(b) - won(a) || result.scores[b - 1] - result.scores[a - 1],
  );
  return h("table.summary", null, h("thead", null, h("tr", null, head)), h("tbody", null, seats.map(row)));
}

export function resultSheet(node) {
  const [{ view }, result] = [node, resultAt(node)];
  const ending = endsAt(node) && endingAt(state.lines, node);
  const why = ending
    ? `${ending.forfeit ? earlyEnd(ending) : "The game was stopped here, and scored with its bonuses"}.`
    : tiebreak(view);
  const actions = [
    node.parent && button("Review the game", () => void showReview(), { class: "primary" }),
    button("Rematch", rematch),
    ending && button("Play on", () => act(end, null)),
  ];
  return h(
    "section.card.result",
    { key: "result", "aria-label": "Result" },
    h("h2", null, outcome(result)),
    scores(view, result, Boolean(view.result)),
    why && h("p.judgement", null, why),
    !ending && isScored(node) && h("details", null, h("summary", null, "The last round's scoring"), scoring(node)),
    !state.puzzle && isLive(state.lines) && h("div.row", null, actions),
  );
}
