// The win chances through a reviewed game. A click jumps to the move.

import { h } from "../dom.js";
import { show } from "../game.js";
import { isDeal, path } from "../model/positions.js";
import { judgements, markOf } from "../review.js";
import { state } from "../state.js";
import { capital, cost, percent, playerName, range } from "../words.js";

const [WIDTH, HEIGHT, MARGIN] = [360, 104, 9];
// The verdicts differ in shape and size as well as in colour.
const SHAPES = {
  inaccuracy: "M-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0",
  mistake: "M0-6L5.5 4H-5.5Z",
  blunder: "M0-8L8 0L0 8L-8 0Z",
};

function told(judged) {
  const move = `${playerName(judged.seat)}, ${judged.move}`;
  return markOf(judged) ? `${move}: ${capital(judged.verdict)}, gives away ${cost(judged)}` : move;
}

export function graph({ result, last }) {
  const nodes = path(last);
  const judged = judgements();
  const pitch = (WIDTH - 2 * MARGIN) / Math.max(1, nodes.length - 1);
  const x = (index) => MARGIN + pitch * index;
  const y = (chance) => MARGIN + (HEIGHT - 2 * MARGIN) * (1 - chance);
  const upright = (index, name) => h(`line.${name}`, { x1: x(index), x2: x(index), y1: 0, y2: HEIGHT });
  const trace = (seat) => result.graph.map(({ position, wins }) => `${x(position)},${y(wins[seat - 1])}`).join(" ");
  // With two players one curve says it all, and the area shows who leads.
  const isDuel = result.players.length === 2;
  const area = `${x(result.graph[0].position)},${y(0.5)} ${trace(1)} ${x(result.graph.at(-1).position)},${y(0.5)}`;
  const rounds = nodes.map((node, index) => {
    const label = h("text", { x: x(index) + 3, y: HEIGHT - 3 }, `R${node.view.position.round}`);
    return (index ? isDeal(node.step) : node.view.phase !== "deal") && [upright(index, "guide"), label];
  });
  const dots = [...judged]
    .filter(([, move]) => markOf(move))
    .map(([node, move]) => {
      const transform = `translate(${x(node.depth)} ${y(move.wins[isDuel ? 0 : move.seat - 1])})`;
      const props = { class: move.verdict, d: SHAPES[move.verdict], transform, onclick: () => show(node) };
      return h("path.spot", props, h("title", null, told(move)));
    });
  const strips = result.graph.map(({ position, wins }) => {
    const chances = wins.map((win, index) => `${playerName(index + 1)} ${percent(win)}`).join(", ");
    const box = { x: x(position) - pitch / 2, width: pitch, height: HEIGHT, onclick: () => show(nodes[position]) };
    const move = judged.get(nodes[position]);
    return h("rect", box, h("title", null, `${move ? told(move) : "Deal"}\n${chances}`));
  });
  return h(
    "svg.graph",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Win chances through the game" },
    h("line.guide", { x1: 0, x2: WIDTH, y1: y(0.5), y2: y(0.5) }),
    rounds,
    isDuel && [
      h("polygon.area.seat-1", { points: area }),
      h("text", { x: MARGIN + 3, y: 12 }, `${playerName(1)} ahead`),
    ],
    range(isDuel ? 1 : result.players.length).map((seat) =>
      h("polyline.curve", { class: `seat-${seat}`, points: trace(seat) }),
    ),
    nodes.includes(state.node) && upright(nodes.indexOf(state.node), "now"),
    strips,
    dots,
  );
}
