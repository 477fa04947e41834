// A sitting of drills. A drill has positions of its own, shown in front of the game, which it never touches.

import { changeDeck } from "./decks.js";
import { ask, reach, startAt } from "./engine.js";
import { complain, state, update } from "./state.js";

const PUT_DOWN = { picked: null, pointed: null, walls: null };

let running = null; // the controller of the sitting's requests

function askWithDeck(route, request, { owner, controller: { signal } }) {
  return changeDeck(async (decks) => {
    const deck = Object.hasOwn(decks, owner) ? decks[owner] : null;
    return { ...(await ask(route, { ...request, deck }, { signal })), owner };
  });
}

// Puts the changes that `step` gives into the drill, unless the user has left it by then.
async function inDrill(first, step) {
  const drill = { ...state.drill, ...first };
  update({ drill, ...PUT_DOWN });
  try {
    const changes = await step(drill);
    if (state.drill === drill) update({ drill: { ...drill, ...changes }, focus: changes.outcome && "#drill .primary" });
  } catch (error) {
    complain(error, () => state.drill === drill && inDrill(first, step));
  }
}

export function nextDrill() {
  inDrill({ task: null, tried: false, outcome: null }, async (drill) => {
    const { position, played, misses, origin, names, counts } = await askWithDeck(
      "drill",
      { asked: drill.asked },
      drill,
    );
    const start = await startAt(position, { signal: drill.controller.signal });
    return {
      task: { position, played, misses, origin, names },
      counts,
      start,
      shown: start,
      asked: [...drill.asked, position],
    };
  });
}

// `owner` is the key of the player's deck. With no games there is neither, and the deck holds puzzles alone.
export function startDrills({ owner = "", player = null }) {
  update({
    drill: { owner, player, asked: [], controller: new AbortController() },
    dialog: null,
    retry: null,
    setup: null,
  });
  nextDrill();
}

// Null gives up. A move that solves the drill is played, and after any other the best one is shown.
export function tryInDrill(move) {
  inDrill({ tried: true }, async (drill) => {
    const { counts, solved, text, judged, comparison } = await askWithDeck(
      "attempt",
      { position: drill.task.position, move },
      drill,
    );
    const shown = solved ? await reach(drill.start, [move]) : drill.start;
    return { counts, shown, outcome: { solved, text, judged, comparison } };
  });
}

export const stopDrills = () => update({ drill: null, ...PUT_DOWN });

export function followDrills() {
  const controller = state.drill?.controller;
  if (controller !== running) running?.abort();
  running = controller;
}
