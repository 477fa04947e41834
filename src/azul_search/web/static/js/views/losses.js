// Draws a profile's losses: game by game, and as bars. A whisker is one standard error.

import { h } from "../dom.js";
import { counted, finePercent, percent } from "../words.js";

const [HEIGHT, LEFT, TOP, BOTTOM] = [130, 34, 10, 18];
const TICKS = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5];

const highest = (items) => Math.max(TICKS[0], ...items.map(({ loss, loss_error: error }) => loss + error));

// `open(game)` is called on a click.
export function lossByGame({ games, overall }, open) {
  const width = Math.min(innerWidth - 70, 700);
  const top = highest(games);
  const tick = TICKS.find((each) => top / each < 4) ?? 1;
  const pitch = (width - LEFT) / games.length;
  const y = (loss) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - Math.max(0, loss) / top);
  const level = (loss, name) => h(`line.${name}`, { x1: LEFT, x2: width, y1: y(loss), y2: y(loss) });
  const scale = [0, 1, 2, 3]
    .map((count) => count * tick)
    .filter((loss) => loss <= top)
    .map((loss) => [
      level(loss, "guide"),
      h("text.end", { x: LEFT - 4, y: y(loss) + 3 }, `${+(100 * loss).toFixed(1)}%`),
    ]);
  const point = (game, index) => {
    const x = LEFT + pitch * (index + 0.5);
    const told = `Game ${index + 1}, ${game.label}: ${game.text} a move, ${counted(game.mistakes, "marked move")}`;
    return [
      h("line.whisker", { x1: x, x2: x, y1: y(game.loss - game.loss_error), y2: y(game.loss + game.loss_error) }),
      h("circle", { cx: x, cy: y(game.loss), r: Math.min(4.5, Math.max(1.5, pitch / 3)) }),
      h("rect", { x: x - pitch / 2, width: pitch, height: HEIGHT, onclick: open(game) }, h("title", null, told)),
    ];
  };
  return h(
    "svg.graph.by-game",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": "Loss a move, game by game" },
    scale,
    level(overall.loss, "mean"),
    h("text", { x: LEFT, y: HEIGHT - 5 }, "Oldest game"),
    h("text.end", { x: width - 5, y: HEIGHT - 5 }, "Newest"),
    games.map(point),
  );
}

// With `open`, a row that has marked moves is a button, which calls `open(key)`.
export function lossBars(title, items, open) {
  const top = highest(items);
  const row = ({ key, label, loss, loss_error: error, points_lost: points, text, share, mistakes }) => {
    const vars = { share: loss / top, from: Math.max(0, loss - error) / top, to: (loss + error) / top };
    return h(
      "tr",
      { title: `${percent(share)} of all the loss, in ${counted(mistakes, "marked move")}` },
      h(
        "th",
        { scope: "row" },
        open && mistakes ? h("button", { type: "button", onclick: () => open(key) }, `${label} (${mistakes})`) : label,
      ),
      h("td", null, h("div.bar", { vars })),
      h("td", { title: text }, mistakes && loss < 0.0005 ? "<0.1%" : finePercent(loss)),
      h("td", null, mistakes && points < 0.005 ? "<0.01" : points.toFixed(2)),
    );
  };
  const head = h("tr", null, h("td"), h("th", { colspan: 2 }, "Win chance lost"), h("th", null, "Points"));
  return h("table.losses", null, h("caption", null, title), h("thead", null, head), h("tbody", null, items.map(row)));
}
