// The engine's best moves, with their win bars, reasons and lines.

import { askHere, setHints } from "../analysis.js";
import { h } from "../dom.js";
import { enterLine, inTurn } from "../game.js";
import { canMove, play, point } from "../moving.js";
import { state } from "../state.js";
import { percent, playerName, range, signed } from "../words.js";
import { button, card, previewing, select } from "./controls.js";
import { moveLabel, tile } from "./pieces.js";

const TIMES = [1, 3, 10, 60].map((seconds) => [1000 * seconds, `${seconds} s`]);
const TOPS = range(5).map((count) => [count, count > 1 ? `${count} moves` : "1 move"]);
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
    reasons.map((reason) => h("li", null, reason)),
  );

function candidate({ move, text, win, margin, pv, reasons = [] }, { node, threat }, seat) {
  const { onfocus, onblur, ...hover } = previewing(move);
  const choice = h(
    "button.choice",
    { "data-move": move, "aria-disabled": threat, onclick: () => threat || inTurn(() => play(move)), onfocus, onblur },
    h("span.words", null, state.about.colours[move[1]] && tile(move[1]), text),
    h("span.win", { title: "Chance to win" }, percent(win)),
    h("span.bar", { vars: { share: win } }),
    h("span.note", { title: "Expected final lead" }, `${signed(margin, 1)} pts`),
  );
  const step = (each, index) => {
    const onclick = () => inTurn(() => enterLine(node, pv, index));
    return h(
      "button.step",
      { onclick, disabled: threat, tabindex: index ? -1 : null, title: "Step into this line" },
      moveLabel(each),
    );
  };
  const line = pv.length > 1 && h("div.steps", { role: "group", "aria-label": "Expected line" }, pv.map(step));
  return h("li.candidate", { class: `seat-${seat}`, ...hover }, choice, reasonList(reasons), line);
}

function progress({ reply, running }) {
  if (!reply) return running ? "Searching…" : "";
  const solved = reply.exact ? "Proved to the game's end" : reply.round_solved && "Round searched out";
  const work = `${COMPACT.format(reply.nodes)} ${reply.algorithm === "mcts" ? "playouts" : "positions"}`;
  const depth = reply.algorithm !== "mcts" && `depth ${reply.depth}`;
  return [running && "Searching…", solved || depth, work].filter(Boolean).join(" · ");
}

function whyNot({ node, compare, compared, reply }) {
  const options = [["", "another move?"], ...node.view.moves.map(({ move, text }) => [move, `${move}: ${text}`])];
  const chooser = select(options, compare ?? "", (move) => askHere({ compare: move || undefined }), { id: "why-not" });
  const own = compared?.moves.find(({ move }) => move !== reply.best);
  const best = compared?.moves.find(({ move }) => move === reply.best);
  const verdict = own
    ? `Searched alike, ${best.move} has ${percent(best.win)} and ${signed(best.margin, 1)} points.`
    : `${compare} comes to the same as ${reply?.best}.`;
  return [
    h("div.why-not.note", { key: "why-not" }, h("label", { for: "why-not" }, "Why not"), chooser),
    own && h("ol", { key: "compared" }, candidate(own, { node, threat: false }, reply.seat)),
    compared && h("p.note", { key: "verdict" }, verdict),
  ];
}

function findings(analysis) {
  const { reply, threat, node } = analysis;
  const toggleThreat = () => askHere(threat ? {} : { threat: true });
  const list = reply?.moves.map((each) => candidate(each, analysis, reply.seat));
  return [
    threat &&
      h("p.judgement", { key: "threat" }, `If it were ${playerName(node.view.threat.position.to_move)}'s turn:`),
    reply && !threat && chances(reply.moves[0].wins),
    h("ol", { id: "candidates", "aria-busy": analysis.running, onmouseleave: () => point(null) }, list),
    !threat && whyNot(analysis),
    h(
      "div.row",
      { key: "foot" },
      h("span.note", null, progress(analysis)),
      node.view.threat &&
        button("Threat", toggleThreat, {
          class: "small push",
          "aria-pressed": threat,
          title: "What the next player would take",
        }),
    ),
  ];
}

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
    select(TOPS, hints.top, (top) => setHints({ top }), { class: "push", "aria-label": "Moves listed" }),
    select(TIMES, hints.timeMs, (timeMs) => setHints({ timeMs }), { "aria-label": "Search time" }),
  );
  if (analysis) return card("hints", "Hints", header, findings(analysis));
  if (state.reviewing) return card("hints", "Hints", header, h("p.note", null, "Hints wait for the review."));
  const canAsk = node.view.moves.length > 0 && canMove();
  return card(
    "hints",
    "Hints",
    header,
    button("Hint for this move", () => askHere({}), { disabled: !canAsk }),
  );
}
