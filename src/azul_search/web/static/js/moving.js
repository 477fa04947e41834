// Makes a move out of clicks or keys: the source, the colour, then the line.

import { tryInDrill } from "./drills.js";
import * as game from "./game.js";
import { isDeal } from "./model/positions.js";
import { enginesTurn } from "./opponent.js";
import { tryMove } from "./retry.js";
import { enterDeal } from "./setup.js";
import { say, state, update } from "./state.js";
import { tutor } from "./tutor.js";
import { colourName } from "./words.js";

export const canMove = () => !enginesTurn() && !state.puzzle?.tried && state.drill?.task !== null;

// The legal moves that one more click would make.
export function openMoves() {
  const { picked, node } = state;
  if (!canMove()) return [];
  if (node.view.phase === "tiling") return node.view.moves;
  return node.view.moves.filter((move) => move.source === picked?.source && move.colour === picked?.colour);
}

export async function play(move) {
  if (!canMove()) return;
  if (state.drill) tryInDrill(move);
  else if (state.retry) await tryMove(move);
  else if (await game.advance(move)) tutor(state.node);
}

// A deal that is taken back is most likely mistyped, so it opens to be corrected.
export function takeBack() {
  const taken = game.takeBack();
  if (taken && isDeal(taken.step)) enterDeal(taken.step.deal);
}

export function pick(source, colour) {
  if (!canMove()) return;
  const again = state.picked?.source === source && state.picked?.colour === colour;
  update({ picked: again ? null : { source, colour }, pointed: null });
}

export function point(pointed) {
  if (state.pointed !== pointed) update({ pointed });
}

// The tiles are put down, or the first key of the next try would be taken for their line.
function refuse(why) {
  update({ picked: null, pointed: null });
  say(`${why} Type the move again.`);
}

// One key of a typed move such as 3R4. A gray placement is just its column. `use` gets the move once it is whole.
export async function typeKey(key, use) {
  const {
    picked,
    node: { view },
  } = state;
  const number = Number(key);
  if (!canMove()) return;
  if (view.phase === "tiling") {
    const move = view.moves.find((each) => each.column === number);
    return move ? use(move.move) : say(`Type a free column: ${view.moves.map((each) => each.column).join(", ")}.`);
  }
  if (picked?.colour && (number || key === "F")) {
    const move = openMoves().find((each) => each.line === (number || null));
    return move ? use(move.move) : refuse(`Line ${key} cannot take ${colourName(picked.colour)}.`);
  }
  if (number || key === "C") {
    const source = number || "center";
    if (view.moves.some((move) => move.source === source)) return update({ picked: { source, colour: null } });
    return refuse(`There are no tiles ${number ? `on factory ${number}` : "in the center"}.`);
  }
  if (!picked) return state.toast || say("Start with a factory's number, or C for the center.");
  if (key === "F") return refuse("The colour comes before the line.");
  if (!view.moves.some((move) => move.source === picked.source && move.colour === key)) {
    return refuse(`There is no ${colourName(key)} there.`);
  }
  update({ picked: { ...picked, colour: key } });
}
