// The engine's best moves, with their win bars, reasons and lines.

import { askHere, setHints, toggleThreat } from "../analysis.js";
import { h } from "../dom.js";
import { enterLine, inTurn, isPlaying } from "../game.js";
import { canMove, play, point } from "../moving.js";
import { rolloutHere, showRollout } from "../rollout.js";
import { state } from "../state.js";
import { brief, midSentence, named, percent, playerName, range } from "../words.js";
import { button, card, previewing, select, withError } from "./controls.js";
import { moveLabel, seatName, tile } from "./pieces.js";
import { rolloutPanel } from "./rollout.js";
import { tutorSwitch } from "./tutor.js";
import { why } from "./why.js";

const TIMES = [1, 3, 10, 60].map((seconds) => [1000 * seconds, `${seconds} s`]);
const TOPS = range(5).map((count) => [count, count > 1 ? `${count} moves` : "1 move"]);
const STEPS_SHOWN = 3; // of a line. A click on one previews it all.
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

function chances(wins) {
  const label = wins.map((win, index) => `${playerName(index + 1)} ${percent(win)}`).join(", ");
  const shares = wins.map((win, index) =>
    h("span", { class: `seat-${index + 1}`, vars: { share: 100 * win } }, percent(win)),
  );
  return h("div.chances", { role: "img", "aria-label": `Win chances: ${label}`, title: label }, shares);
}

export const reasonList = (reasons) =>
  h(
    "ul.reasons",
    null,
    reasons.map((reason) => h("li", null, named(reason))),
  );

function candidate({ move, text, win, shown, pv, steps, reasons = [] }, { node, threat }, seat) {
  const { onfocus, onblur, ...hover } = previewing(move);
  const choice = h(
    "button.choice",
    {
      "data-move": move,
      "aria-disabled": threat,
      onclick: () => threat || inTurn(() => state.node === node && play(move)),
      onfocus,
      onblur,
    },
    h("span.words", null, state.about.colours[move[1]] && tile(move[1]), text),
    h("span.win", { title: "Chance to win" }, withError(shown.win)),
    h("span.bar", { vars: { share: win } }),
    h("span.note", { title: "Expected final lead" }, `${shown.margin} pts`),
  );
  const step = (each, index) => {
    const onclick = () => inTurn(() => enterLine(node, pv, index));
    return h(
      "button.step",
      { onclick, disabled: threat, tabindex: index ? -1 : null, title: `${each.text} (${each.move})` },
      index < STEPS_SHOWN
        ? [seatName(each.seat), moveLabel(each.move, brief(each.text))]
        : `+${pv.length - index} more`,
    );
  };
  const shownSteps = steps.slice(0, STEPS_SHOWN + 1).map(step);
  const line = pv.length > 1 && h("div.steps", { role: "group", "aria-label": "Expected line" }, shownSteps);
  return h("li.candidate", { class: `seat-${seat}`, ...hover }, choice, reasonList(reasons), line);
}

function progress({ reply, running }) {
  if (!reply) return running ? "Searching…" : "";
  const solved = reply.exact ? "Proved to the game's end" : reply.round_solved && "Round searched out";
  const work = `${COMPACT.format(reply.nodes)} ${reply.algorithm === "mcts" ? "playouts" : "positions"}`;
  const depth = reply.algorithm !== "mcts" && `depth ${reply.depth}`;
  return [running && "Searching…", solved || depth, work].filter(Boolean).join(" · ");
}

const STANDINGS = { equal: "as good", close: "too close to call", worse: "worse" };

// How a move stands to the best one. Both values come from one search, in which the move may have come first.
function comparison(own, best, { node, why: found, running }) {
  const figures = ({ move, shown }) => `${move}: ${shown.win} to win, ${shown.margin} points.`;
  if (own === best) return h("p", null, h("b", null, "That is the best move."));
  const standing =
    STANDINGS[own.standing] ?? (best.standing === "worse" ? "the better move" : STANDINGS[best.standing]);
  const labels = ["the hint's move", "your move"];
  const [better, worse] = found?.better === best.move ? labels : labels.reverse();
  return [
    h("p", null, h("b", null, `That is ${standing}.`), ` The hint is to ${midSentence(best.text)}.`),
    why(found, node, { better, worse }) ?? (running && h("p.note", null, "Playing both moves out…")),
    h("p.note", null, `${figures(own)} ${figures(best)}`),
  ];
}

function whyNotAnswer(analysis) {
  const { compare, compared, reply, running } = analysis;
  const isListed = reply?.moves.some(({ move }) => move === compare);
  const { moves = [] } = (isListed ? reply : compared) ?? {};
  const best = moves.find(({ move }) => move === reply.best);
  const own = moves.find(({ move }) => (isListed ? move === compare : move !== reply.best));
  const without = running ? `Searching ${compare}…` : compared && `${compare} comes to the same as ${reply.best}.`;
  return h(
    "div.judgement",
    { key: "answer", id: "why-not-answer", role: "status" },
    own && best ? comparison(own, best, analysis) : h("p", null, without),
    own && !isListed && h("ol", null, candidate(own, analysis, reply.seat)),
  );
}

function whyNot({ node, compare }) {
  const options = [["", "another move?"], ...node.view.moves.map(({ move, text }) => [move, `${text} (${move})`])];
  const chooser = select(options, compare ?? "", (move) => askHere({ compare: move || undefined }), { id: "why-not" });
  return [h("label", { for: "why-not" }, "Why not"), chooser];
}

function threatButton(isOn) {
  const props = { class: "small push", "aria-pressed": isOn, title: "What the next player would take" };
  return state.node.view.threat && canMove() && button("Threat", toggleThreat, props);
}

// It plays out the two moves that are compared, or else those listed.
function rolloutButton({ node, reply, compare }) {
  const isPair = compare && compare !== reply?.best;
  const onclick = () => showRollout(isPair ? [reply.best, compare] : reply.moves.map(({ move }) => move));
  const title = `Play ${isPair ? "both moves" : "the listed moves"} out to the game's end, many times`;
  const disabled = !reply || Boolean(rolloutHere()?.running);
  return !node.view.last_round && button("Roll out", null, { class: "small", title, disabled, onclick });
}

// The questions stand above the list, whose height changes as it streams in.
function findings(analysis) {
  const { reply, threat, node, compare } = analysis;
  const list = reply?.moves.map((each) => candidate(each, analysis, reply.seat));
  const question = threat
    ? h("p.name", null, `If it were ${playerName(node.view.threat.position.to_move)}'s turn:`)
    : whyNot(analysis);
  return [
    h("div.why-not.note", { key: "questions" }, question, !threat && rolloutButton(analysis), threatButton(threat)),
    compare && !threat && whyNotAnswer(analysis),
    !threat && rolloutHere() && rolloutPanel(rolloutHere()),
    reply && !threat && chances(reply.moves[0].wins),
    // It keeps its room when empty, or the list would jump.
    h("p.close-call", { key: "close" }, reply?.too_close && "The first two moves are too close to call."),
    h("ol", { id: "candidates", "aria-busy": analysis.running, onmouseleave: () => point(null) }, list),
    h("p.note", { key: "progress" }, progress(analysis)),
  ];
}

// A list that the pointer has used gives the keys back to the board.
const setting = (name) => (value, list) => {
  if (list.matches(":hover")) list.blur();
  setHints({ [name]: value });
};

export function hintsCard() {
  const { hints, node } = state;
  const analysis = state.analysis?.node === node && state.analysis;
  const toggle = h("input", {
    type: "checkbox",
    role: "switch",
    checked: hints.on,
    onchange: () => setHints({ on: !hints.on }),
  });
  const header = h(
    "header.row",
    null,
    h("label.switch", null, toggle, h("h2", null, "Hints")),
    select(TOPS, hints.top, setting("top"), { class: "push", "aria-label": "Moves listed" }),
    select(TIMES, hints.timeMs, setting("timeMs"), { "aria-label": "Search time" }),
  );
  const tutor = isPlaying() && tutorSwitch();
  if (analysis) return card("hints", "Hints", header, tutor, findings(analysis));
  if (state.reviewing) return card("hints", "Hints", header, h("p.note", null, "Hints wait for the review."));
  const canAsk = node.view.moves.length > 0 && canMove();
  const hint = button("Hint for this move", () => askHere({ hint: true }), { class: "small", disabled: !canAsk });
  return card("hints", "Hints", header, tutor, h("div.row", { key: "off" }, hint, threatButton(false)));
}
