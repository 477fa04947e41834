// The dialog that renames the game's players, and lets one concede.

import { h } from "../dom.js";
import { act, amendGame, endsAt } from "../game.js";
import { end, gameOf } from "../model/lines.js";
import { state, update } from "../state.js";
import { playerName, range } from "../words.js";
import { button, field } from "./controls.js";
import { seatDot } from "./pieces.js";

export function playersDialog(dialog) {
  const last = gameOf(state.lines);
  const seats = range(last.view.position.players.length);
  dialog.names ??= [...(state.game.names ?? [])];
  const finish = (ending) => {
    amendGame({ names: seats.map((seat) => dialog.names[seat - 1]?.trim() || `Player ${seat}`) });
    if (ending) act(end, ending);
    update({ dialog: null });
  };
  const row = (seat) => {
    const oninput = ({ target }) => {
      dialog.names[seat - 1] = target.value;
    };
    const input = { id: `rename-${seat}`, placeholder: `Player ${seat}`, maxlength: 40, oninput };
    const ending = { forfeit: { seat, cause: "conceded" } };
    const concede = { "aria-label": `${playerName(seat)} concedes`, onclick: () => finish(ending) };
    return field(
      [seatDot(seat), ` Seat ${seat}`],
      input.id,
      h(
        "div.row",
        null,
        h("input", { ...input, value: dialog.names[seat - 1] ?? "" }),
        !last.view.result && !endsAt(last) && button("Concede", null, concede),
      ),
    );
  };
  return {
    title: "Players",
    body: [h("div.fields", null, seats.map(row)), h("p.note", null, "Learn gathers a player's games by their name.")],
    submit: ["Rename", () => finish()],
  };
}
