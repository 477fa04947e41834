// The win chances through a reviewed game. A click jumps to the move.

import { h } from "../dom.js";
import { show } from "../game.js";
import { judgements, markOf } from "../review.js";
import { state } from "../state.js";
import { isDeal, path } from "../tree.js";
import { percent, playerName, range } from "../words.js";

const [WIDTH, HEIGHT, MARGIN] = [360, 104, 6];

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
  const dots = [...judged.values()]
    .filter(markOf)
    .map(({ step, seat, wins, verdict }) =>
      h("circle", { class: verdict, cx: x(step + 1), cy: y(wins[isDuel ? 0 : seat - 1]), r: 3.5 }),
    );
  const strips = result.graph.map(({ position, wins }) => {
    const chances = wins.map((win, index) => `${playerName(index + 1)} ${percent(win)}`).join(", ");
    const box = { x: x(position) - pitch / 2, width: pitch, height: HEIGHT, onclick: () => show(nodes[position]) };
    return h("rect", box, h("title", null, `${judged.get(nodes[position])?.move ?? "Deal"}: ${chances}`));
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
    dots,
    strips,
  );
}
