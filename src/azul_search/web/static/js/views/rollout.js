// A rollout's progress, and each move's result.

import { h } from "../dom.js";
import { closeRollout, gamesNext, gamesPlayed, isSettled, rollOut, stopRollout } from "../rollout.js";
import { brief } from "../words.js";
import { button, previewing, progressBar, withError } from "./controls.js";
import { moveLabel } from "./pieces.js";

const DECIDED = 0.02; // a win chance this near 0 or 1 is not worth more games
const COUNT = new Intl.NumberFormat("en");

function outcome(rollout) {
  const { reply, running, isWhole, games } = rollout;
  const played = gamesPlayed(reply);
  if (running) return played ? `Playing up to ${COUNT.format(games)} games a move…` : "Playing this round out first…";
  if (!played) return isWhole ? "Nothing more is dealt, so these are a search's values." : "Stopped before any game.";
  const [first, second] = reply.moves;
  const lead = isSettled(rollout) ? "is clearly the best" : "leads";
  const verdict = reply.too_close ? `and ${brief(second.text)} are too close to call` : lead;
  return [!isWhole && "Stopped. ", second && h("b", null, `${brief(first.text)} ${verdict}. `)];
}

function row({ move, text, shown, games }) {
  const { onmousemove, onmouseleave } = previewing(move);
  const figures = [withError(shown.win), withError(shown.margin), COUNT.format(games)];
  return h(
    "tr",
    { key: move, title: `${text} (${move})`, onmousemove, onmouseleave },
    h("th", { scope: "row" }, h("span.step", null, moveLabel(move, brief(text)))),
    figures.map((figure) => h("td", null, figure)),
  );
}

export function rolloutPanel(rollout) {
  const { only, games, reply, running, isWhole } = rollout;
  const small = (label, onclick) => button(label, null, { class: "small", onclick });
  const isDecided = isWhole && reply.moves.every(({ win }) => win < DECIDED || win > 1 - DECIDED);
  const canGoOn = !running && !isSettled(rollout) && !isDecided && gamesNext(rollout) > gamesPlayed(reply);
  const head = ["", "Win", "Lead", "Games"].map((title) => h("th", null, title));
  return h(
    "div.judgement.stack",
    { key: "rollout", id: "rollout", role: "group", "aria-label": "Rollout", "aria-busy": running },
    h(
      "div.row",
      null,
      h("b", null, "Rollout"),
      h("span.push"),
      canGoOn && small("More games", () => rollOut(only, gamesNext(rollout), reply)),
      running ? small("Stop", stopRollout) : small("Close", closeRollout),
    ),
    running && progressBar("Rollout", gamesPlayed(reply) / games),
    (gamesPlayed(reply) > 0 || isWhole) &&
      h("table.summary", null, h("thead", null, h("tr", null, head)), h("tbody", null, reply.moves.map(row))),
    h("p.note", null, outcome(rollout)),
  );
}
