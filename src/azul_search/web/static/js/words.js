// Words and figures that several views share.

import { yourSeat } from "./game.js";
import { state } from "./state.js";

export const colours = () => Object.keys(state.about.colours);

export const colourName = (colour) => state.about.colours[colour];

export function playerName(seat) {
  const { setup, drill, game } = state;
  const own = drill?.task?.played && seat === drill.start.view.position.to_move && drill.player;
  if (setup?.whole) return setup.history.present.names?.[seat - 1] || `Player ${seat}`;
  return (drill?.shown ? own || drill.task?.names[seat - 1] : game?.names?.[seat - 1]) || `Player ${seat}`;
}

// In a game against the engine, the one person is spoken to.
export const youOrName = (seat) => (seat === yourSeat() ? "You" : playerName(seat));
export const youOrNameWithin = (seat) => (seat === yourSeat() ? "you" : playerName(seat));

export function earlyEnd({ forfeit }) {
  if (!forfeit) return "it was stopped here";
  return `${playerName(forfeit.seat)} ${forfeit.cause === "time" ? "lost on time" : "conceded"}`;
}

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export const range = (count) => Array.from({ length: count }, (_, index) => index + 1);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (chance) => `${Math.round(100 * chance)}%`;

export const finePercent = (chance) => `${(100 * chance).toFixed(1)}%`;

// What a move gives away, with no errors.
export function cost({ loss, points_lost: points }) {
  const parts = [
    loss >= 0.005 && `${percent(loss)} of the chance to win`,
    points > 0.5 && `about ${counted(Math.round(points), "point")}`,
  ];
  return parts.filter(Boolean).join(" and ") || "next to nothing";
}

// The same after a short search, whose figures a review will not repeat.
export function roughCost({ loss, points_lost }) {
  const rounded = Math.round(20 * loss) / 20;
  return `${rounded ? "about " : ""}${cost({ loss: rounded, points_lost })}`;
}

// The engine's reasons say "player 2", so that they stay true when a player is renamed. A drill's have their names.
export function named(sentence) {
  if (state.drill) return sentence;
  return sentence.replace(/\b[Pp]layer (\d)('s)?/g, (usual, digit, owns = "", at) => {
    if (Number(digit) === yourSeat()) return owns ? "your" : at ? "you" : "You";
    const name = playerName(digit) + owns;
    return name === capital(usual) ? usual : name;
  });
}

export function signed(number, digits = 0) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : (number < 0 ? "−" : "+") + size;
}

export const countOf = (tiles, colour) => tiles.split(colour).length - 1;

// "2 blue, 1 red", for a screen reader.
export function spoken(tiles) {
  const present = colours().filter((colour) => tiles.includes(colour));
  return present.map((colour) => `${countOf(tiles, colour)} ${colourName(colour)}`).join(", ") || "empty";
}

// The engine words a move as an order, such as "Take 3 red from factory 2 to line 4". These are other forms of that.
export const withoutVerb = (text) => text.replace(/^(Take|Place( the)?) /, "");
export const brief = (text) =>
  withoutVerb(text)
    .replace(/ from .* to /, " to ")
    .replace(/ tile of line \d in /, " to ");
export const inPast = (text) => text.replace(/^Take/, "took").replace(/^Place/, "placed");
export const midSentence = (text) => text[0].toLowerCase() + text.slice(1);
