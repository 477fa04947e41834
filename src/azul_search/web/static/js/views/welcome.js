// What a first visit offers.

import { h } from "../dom.js";
import { newGame } from "../files.js";
import { setUpPosition } from "../setup.js";
import { state, update } from "../state.js";
import { capital } from "../words.js";
import { attempt, button, select } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { offlineNote, rules } from "./help.js";
import { tile } from "./pieces.js";
import { tutorSwitch } from "./tutor.js";

function offer(colour, title, text, onclick, more) {
  const label = [tile(colour), h("b", null, title), h("span.note", null, text)];
  return h("li.offer", null, h("button", { type: "button", onclick, "aria-label": title }, label), more);
}

export function welcomeDialog(dialog) {
  const { level = "easy" } = dialog;
  const levels = Object.keys(state.about.levels).map((name) => [name, capital(name)]);
  const setLevel = (chosen) => {
    dialog.level = chosen;
    update();
  };
  const play = attempt((options) => newGame({ levels: [null, level], names: ["Player 1", "Computer"] }, options));
  const chooser = h("label.row.note", null, "Level", select(levels, level, setLevel), state.about.levels[level]);
  const review = () => openDialog("open", { thenReview: true });
  return {
    title: "Welcome to Azul",
    body: [
      h(
        "ul.stack",
        null,
        offer("B", "Play the computer", "A game for two, with a hint whenever you ask.", play, [
          chooser,
          tutorSwitch(),
          h("div.start", null, button("Start", null, { class: "primary", onclick: play })),
        ]),
        offer("Y", "Analyse a position", "Copy the tiles from your table, and see the best move.", setUpPosition),
        offer("R", "Review a game", "Open a saved game, and see where it was won and lost.", review),
      ),
      h("details", null, h("summary", null, "New to Azul? The rules in brief"), h("div.stack", null, rules())),
      h("p.note", null, "This board is unofficial, and your games stay in this browser.", offlineNote()),
    ],
    leave: "Just look around",
  };
}
