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

export function earlyEnd({ forfeit }) {
  if (!forfeit) return "it was stopped here";
  return `${playerName(forfeit.seat)} ${forfeit.cause === "time" ? "lost on time" : "conceded"}`;
}

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export const range = (count) => Array.from({ length: count }, (_, index) => index + 1);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (chance) => `${Math.round(100 * chance)}%`;

// What a move gives away, with no errors.
export function cost({ loss, points_lost: points }) {
  const parts = [
    loss >= 0.005 && `${percent(loss)} of the chance to win`,
    points > 0.5 && `about ${counted(Math.round(points), "point")}`,
  ];
  return parts.filter(Boolean).join(" and ") || "next to nothing";
}

// The engine's reasons say "player 2", so that they stay true when a player is renamed. A drill's have their names.
export function named(sentence) {
  if (state.drill) return sentence;
  return sentence.replace(/\b[Pp]layer (\d)/g, (usual, digit, at) => {
    if (Number(digit) === yourSeat()) return at ? "you" : "You";
    return playerName(digit) === capital(usual) ? usual : playerName(digit);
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
