// The factories and the center in play, and what stands in their place between rounds.

import { h } from "../dom.js";
import { dealAfter, dealAtRandom, inTurn } from "../game.js";
import { isLive } from "../model/lines.js";
import { pick } from "../moving.js";
import { dealIsComing } from "../opponent.js";
import { enterDeal } from "../setup.js";
import { state, update } from "../state.js";
import { colourName, countOf, playerName } from "../words.js";
import { button } from "./controls.js";
import { center, described, factory, table } from "./pieces.js";

function takeProps(view, source, colour, tiles) {
  const isPast = view !== state.node.view;
  const from = source === "center" ? "the center" : `factory ${source}`;
  return {
    "aria-label": `Take ${countOf(tiles, colour)} ${colourName(colour)} from ${from}`,
    "aria-pressed": state.picked?.source === source && state.picked?.colour === colour,
    "aria-disabled": isPast || null,
    onclick: (event) =>
      isPast ||
      inTurn(() => {
        pick(source, colour);
        // A key press has no click count. It goes on to the lines, without a walk through the other tiles.
        if (event.detail === 0) update({ focus: ".target" });
      }),
  };
}

// What stands between a round and the next.
export function dealControls() {
  if (dealIsComing() || state.puzzle) return h("p", null, state.puzzle ? "The round is over." : "Dealing…");
  if (state.game.autoDeal && isLive(state.lines)) return button("Next round", dealAtRandom, { class: "primary" });
  return h(
    "div.row",
    null,
    button("Deal at random", dealAtRandom, { class: "primary" }),
    button(dealAfter(state.node) ? "Correct the deal" : "Enter the deal", () => enterDeal()),
  );
}

const prompt = ({ phase, position }) =>
  phase === "tiling" ? h("p", null, `${playerName(position.to_move)} picks a wall column.`) : dealControls();

// `aim` is the move, or the half move, to light up.
export function tableInPlay(view, aim) {
  const { position } = view;
  const named = (source) => state.picked?.source === source && "named";
  const isLit = (source, colour) => aim?.source === source && aim.colour === colour;
  const factories = position.factories.map((tiles, index) => {
    const source = index + 1;
    const take = (colour, at) =>
      h("button.tile", {
        class: [colour, isLit(source, colour) ? "lit" : aim?.source === source && aim.colour && "passed"],
        tabindex: tiles.indexOf(colour) === at ? null : -1,
        ...takeProps(view, source, colour, tiles),
      });
    const props = { class: [!tiles && "empty", named(source)], "aria-label": described(`Factory ${source}`, tiles) };
    return factory(source, position.factories.length, props, [...tiles].map(take));
  });
  if (view.phase !== "draft") {
    return table(position, factories, h("div.center", { key: "prompt" }, h("div.prompt", null, prompt(view))));
  }
  const middle = center(
    position,
    { class: named("center"), "aria-label": described("Center", position.center) },
    (colour, tiles) => h("button.pile", { key: colour, ...takeProps(view, "center", colour, position.center) }, tiles),
    (colour) => (colour === "marker" ? aim?.source === "center" && aim.colour : isLit("center", colour)),
  );
  return table(position, factories, middle);
}
