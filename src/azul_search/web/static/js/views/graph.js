// The win chances through a reviewed game. A click jumps to the move.

import { h } from "../dom.js";
import { isDeal, path } from "../model/positions.js";
import { examine, examinedHere, judgements, markOf } from "../review.js";
import { state } from "../state.js";
import { capital, cost, inPast, percent, range, youOrName } from "../words.js";

const [WIDTH, MARGIN, PLOT, LABEL] = [360, 9, 96, 13]; // the labels stand outside the plot, where no mark covers them
// The verdicts differ in shape and size as well as in colour.
const SHAPES = {
  inaccuracy: "M-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0",
  mistake: "M0-6L5.5 4H-5.5Z",
  blunder: "M0-8L8 0L0 8L-8 0Z",
};

function told(judged) {
  const move = `${youOrName(judged.seat)} ${inPast(judged.text)}`;
  return markOf(judged) ? `${move}: ${capital(judged.verdict)}, gives away ${cost(judged)}` : move;
}

export function graph({ result, last }) {
  const nodes = path(last);
  const judged = judgements();
  const pitch = (WIDTH - 2 * MARGIN) / Math.max(1, nodes.length - 1);
  const x = (index) => MARGIN + pitch * index;
  // With two players one curve says it all, in the colour of whoever leads.
  const isDuel = result.players.length === 2;
  const top = isDuel ? LABEL : 0;
  const height = top + PLOT + top + LABEL;
  const y = (chance) => top + MARGIN + (PLOT - 2 * MARGIN) * (1 - chance);
  const upright = (index, name) => h(`line.${name}`, { x1: x(index), x2: x(index), y1: top, y2: top + PLOT });
  const trace = (seat) => result.graph.map(({ position, wins }) => `${x(position)},${y(wins[seat - 1])}`).join(" ");
  const area = `${x(result.graph[0].position)},${y(0.5)} ${trace(1)} ${x(result.graph.at(-1).position)},${y(0.5)}`;
  const rounds = nodes.map((node, index) => {
    const label = h("text", { x: x(index) + 3, y: height - 3 }, `R${node.view.position.round}`);
    return (index ? isDeal(node.step) : node.view.phase !== "deal") && [upright(index, "guide"), label];
  });
  const half = (seat) =>
    h(
      "g",
      { class: `seat-${seat}` },
      h("clipPath", { id: `lead-${seat}` }, h("path", { d: `M0 ${y(0.5)}H${WIDTH}V${seat === 1 ? 0 : height}H0Z` })),
      h(
        "g",
        { "clip-path": `url(#lead-${seat})` },
        h("polygon.area", { points: area }),
        h("polyline.curve", { points: trace(1) }),
      ),
      h("text.leader", { x: WIDTH / 2, y: seat === 1 ? top - 2 : top + PLOT + top - 4 }, `${youOrName(seat)} ahead`),
    );
  const curve = (seat) => h("polyline.curve", { class: `seat-${seat}`, points: trace(seat) });
  const now = nodes.indexOf(examinedHere() ?? state.node);
  const dots = [...judged]
    .filter(([, move]) => markOf(move))
    .map(([node, move]) => {
      const transform = `translate(${x(node.depth)} ${y(move.wins[isDuel ? 0 : move.seat - 1])})`;
      const props = { class: move.verdict, d: SHAPES[move.verdict], transform, onclick: () => examine(node) };
      return h("path.spot", props, h("title", null, told(move)));
    });
  const strips = result.graph.map(({ position, wins }) => {
    const chances = wins.map((win, index) => `${youOrName(index + 1)} ${percent(win)}`).join(", ");
    const box = { x: x(position) - pitch / 2, width: pitch, height, onclick: () => examine(nodes[position]) };
    const move = judged.get(nodes[position]);
    return h("rect", box, h("title", null, `${move ? told(move) : "Deal"}\n${chances}`));
  });
  return h(
    "svg.graph",
    { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": "Win chances through the game" },
    h("line.guide", { x1: 0, x2: WIDTH, y1: y(0.5), y2: y(0.5) }),
    rounds,
    range(result.players.length).map(isDuel ? half : curve),
    now >= 0 && upright(now, "now"),
    strips,
    dots,
  );
}
