// What the tutor says after a mistake, and the switch that turns it on.

import { h } from "../dom.js";
import { takeBack } from "../moving.js";
import { state, update } from "../state.js";
import { endLesson, revealLesson } from "../tutor.js";
import { inPast, roughCost } from "../words.js";
import { button } from "./controls.js";
import { betterMove, expectedReply, why } from "./why.js";

export function tutorSwitch() {
  const onchange = () => update({ hints: { ...state.hints, tutor: !state.hints.tutor }, walls: null });
  const toggle = h("input", { type: "checkbox", role: "switch", checked: Boolean(state.hints.tutor), onchange });
  return h(
    "label.switch.tutor",
    null,
    toggle,
    h("strong", null, "Tutor"),
    h("span.note", null, "speaks up after a mistake"),
  );
}

function tryAgain() {
  endLesson();
  takeBack();
}

export function tutorCard({ node, judged, revealed }) {
  return h(
    "section.card.dock",
    { id: "tutor", key: "tutor", "aria-label": "Tutor", class: judged.verdict },
    h(
      "p",
      { role: "alert" },
      h("span.verdict", null, `${judged.verdict}.`),
      ` You ${inPast(judged.text)}. At a quick look, that gives away ${roughCost(judged)}.`,
      revealed && expectedReply(node, judged),
    ),
    revealed && [betterMove(judged), why(judged.comparison, node.parent, { worse: "your move" })],
    h(
      "div.row",
      { key: "actions" },
      button("Try again", tryAgain, { class: "primary" }),
      !revealed && button("Show me why", revealLesson),
      button("Play on", endLesson),
    ),
  );
}
