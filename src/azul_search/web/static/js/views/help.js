// Help: the rules in brief, and the keys.

import { h } from "../dom.js";
import { state } from "../state.js";
import { site } from "../transport.js";
import { signed } from "../words.js";

const KEYS = [
  ["3 R 4", "Factory 3, red, to line 4. C is the center, F the floor, K black."],
  ["← →", "Step back and on"],
  ["↑ ↓", "Switch between side lines"],
  ["Home End", "To the start and the end"],
  ["Esc", "Drop the tiles, or go back to the game"],
  ["Space", "Get a hint, then play it; go on to the next round"],
  ["L", "Step into the engine's line"],
  ["H T", "Hints on or off; the threat"],
  ["U D", "Take back; deal at random"],
  ["A M", "Review the game; next mistake"],
  ["Ctrl Z", "Undo. With Shift, redo."],
  ["N O G", "New game; open; my games"],
  ["S E", "Set up a position; edit this one"],
];

export function rules() {
  const { floor, bonuses } = state.about;
  const steps = {
    "Take tiles.":
      "On your turn, take all tiles of one colour from a factory, whose other tiles go to the center, or from the center. The first to take from the center gets the marker: it goes on their floor, and they start the next round.",
    "Put them on one line.":
      "Line 1 holds one tile and line 5 five, all of one colour, and not a colour that the wall has in that row. What does not fit falls to your floor.",
    "Build the wall.":
      "When the table is empty, each full line moves one tile to its wall row. The tile scores the unbroken run that it joins across, plus the run down, or 1 if it stands alone. Other lines wait for the next round.",
    "Pay for the floor.": `Its spaces cost ${floor.map((cost) => signed(-cost)).join(", ")}. A score never falls below 0.`,
    "Win.": `The game ends with the round in which someone completes a wall row. Each full row then adds ${bonuses.row}, each full column ${bonuses.column}, and all five of a colour ${bonuses.colour}. Most points wins.`,
  };
  const items = Object.entries(steps).map(([step, text]) => h("li", null, h("b", null, step), ` ${text}`));
  return [
    h("ol.rules", null, items),
    h("p.note", null, "On the gray wall you choose each tile's column. No row or column may hold a colour twice."),
  ];
}

export const offlineNote = () => state.worksOffline && " It is ready for use offline.";

export function helpDialog() {
  const rows = KEYS.map(([keys, meaning]) => [
    h(
      "span.row",
      null,
      keys.split(" ").map((key) => h("kbd", null, key)),
    ),
    h("span", null, meaning),
  ]);
  const about = `An unofficial analysis board for Azul, version ${state.about.version}.`;
  return {
    title: "Help",
    body: [
      h("h3", null, "The rules in brief"),
      rules(),
      h("h3", null, "Moves and keys"),
      h("p", null, "To move, click tiles and then a lit line. Or type:"),
      h("div.fields", null, rows),
      h(
        "p.note",
        null,
        about,
        offlineNote(),
        site && [" ", h("a", { href: site.licences, target: "_blank" }, "Licences")],
      ),
    ],
  };
}
