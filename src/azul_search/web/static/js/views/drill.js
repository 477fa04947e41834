// The card of a drill or a puzzle.

import { h } from "../dom.js";
import { nextDrill, stopDrills, tryInDrill } from "../drills.js";
import { state } from "../state.js";
import { counted, inPast, playerName } from "../words.js";
import { button } from "./controls.js";
import { reasonList } from "./hints.js";
import { why } from "./why.js";

export function deckCounts(counts) {
  const states = { new: "new", due: "due again", waiting: "for a later day", learnt: "learnt" };
  const present = Object.keys(states).filter((name) => counts[name]);
  return present.map((name) => `${counts[name]} ${states[name]}`).join(" · ");
}

function question({ task, start, player }) {
  if (!task) return "Finding a position…";
  const mover = playerName(start.view.position.to_move);
  const origin = task.played ? "went wrong here in a game. Find a better move." : "has one clearly best move. Find it.";
  const missed = task.misses > 0 && ` Missed ${counted(task.misses, "time")} so far.`;
  return [
    player && !task.played && !task.misses && "No mistake is ready to be asked, so here is a puzzle. ",
    `You play for ${mover}, who ${origin}`,
    missed,
  ];
}

function answer({ solved, text, judged, comparison }, { task: { played }, start }) {
  const rival = judged.comparison ? "your try" : "the game's move";
  const reasons = why(comparison, start, {
    heading: `With the best move, rather than ${rival}:`,
    better: "the best move",
    worse: rival,
  });
  return [
    h("p.judgement", { class: solved ? "best" : "mistake" }, text),
    played && h("p.note", null, `In the game, you ${inPast(played)}.`),
    reasons ?? reasonList(judged.best_reasons),
  ];
}

export function drillCard() {
  const { task, tried, outcome, counts } = state.drill;
  return h(
    "section.card.dock",
    { id: "drill", key: "drill", "aria-label": "Drill" },
    h(
      "header.row",
      null,
      h(
        "h2",
        { class: outcome?.solved && "solved" },
        outcome?.solved ? "Solved!" : task && !task.played ? "Puzzle" : "Drill",
      ),
      counts && h("span.note.push", null, deckCounts(counts)),
    ),
    task?.origin && h("p.note", { key: "origin" }, `From ${task.origin}.`),
    h(
      "div.stack",
      { key: "outcome", "aria-live": "polite" },
      outcome ? answer(outcome, state.drill) : h("p", null, tried ? "Judging…" : question(state.drill)),
    ),
    h(
      "div.row",
      { key: "actions" },
      task && !tried && button("Show the answer", () => state.drill?.tried === false && tryInDrill(null)),
      outcome && button("Next", () => state.drill?.outcome && nextDrill(), { class: "primary" }),
      button("Stop", stopDrills),
    ),
  );
}
