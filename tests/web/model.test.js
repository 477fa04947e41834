// Random sequences of all the model's actions, beside a plain list of the moves that were really made.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as model from "../../src/azul_search/web/static/js/model/lines.js";
import { grow, leadsTo, path, rootOf, stepsTo } from "../../src/azul_search/web/static/js/model/positions.js";
import { pack, recordOf, unpack } from "../../src/azul_search/web/static/js/model/stored.js";

const LENGTH = 7; // of a whole game. With two moves to choose from, lines often meet.

const newRoot = () => rootOf({ line: "", result: null });
const reach = (from, steps) =>
  steps.reduce((node, step) => {
    const view = { line: node.view.line + step, result: node.depth + 1 === LENGTH };
    return node.view.result ? node : grow(node, { step, view });
  }, from);
const saved = (lines) => recordOf({}, lines).steps.join("");
const text = (node) => stepsTo(node).join("");
const allLines = (lines) => [model.gameOf(lines), ...model.sidesOf(lines)];

// `real` is {played, past, future, opened}: the game as a text, and those that undo and redo must give.
function edit(real, played) {
  Object.assign(real, { past: [...real.past, real.played], played, future: [] });
}

const isAtEnd = (lines, real) => !lines.preview && text(lines.at) === real.played;
const looks = (action) => (lines) => action(lines);

// For the actions that may change a side line, but never the game.
const aside = (action) => (lines, real, values) => {
  const after = action(lines, values);
  if (after.history !== lines.history) edit(real, real.played);
  return after;
};

const ACTIONS = {
  stepBack: looks(model.stepBack),
  stepOn: looks(model.stepOn),
  toStart: looks(model.toStart),
  toEnd: looks(model.toEnd),
  goBack: looks(model.goBack),
  switchLine: (lines, _, { number }) => model.switchLine(lines, number % 2 ? 1 : -1),
  show: (lines, _, { steps }) => model.show(lines, reach(path(lines.at)[0], steps)),
  toGameEnd: (lines) => model.show({ ...lines, preview: null }, model.gameOf(lines)),
  deleteLine: aside(model.deleteLine),
  preview(lines, _, { steps }) {
    if (lines.at.view.result) return lines;
    const after = model.previewLine(lines, lines.at, reach(lines.at, steps), reach(lines.at, steps.slice(0, 1)));
    if (!lines.preview) assert.equal(model.goBack(model.toEnd(after)).at, lines.at);
    return after;
  },
  play(lines, real, { steps: [step] }) {
    if (lines.at.view.result) return lines;
    const play = () => model.play(lines, reach(lines.at, [step]));
    if (!isAtEnd(lines, real)) return aside(play)(lines, real);
    edit(real, real.played + step);
    return play();
  },
  answer(lines, real, { steps: [step] }) {
    if (lines.at.view.result) return lines;
    if (isAtEnd(lines, real)) Object.assign(real, { played: real.played + step, future: [] });
    return model.answer(lines, reach(lines.at, [step]));
  },
  takeBack(lines, real, { number }) {
    const first = path(lines.at)
      .slice(1)
      .at(-1 - (number % 2));
    if (!first) return lines;
    const isWhole = real.played.length === LENGTH || real.opened.startsWith(text(first));
    if (!isAtEnd(lines, real) || isWhole) return aside(model.takeBack)(lines, real, first);
    edit(real, text(first.parent));
    return model.takeBack(lines, first);
  },
  keep(lines, real) {
    if (lines.preview || real.played.startsWith(text(lines.at))) return aside(model.keep)(lines, real);
    edit(real, text(model.sidesOf(lines).find((side) => leadsTo(lines.at, side))));
    return model.keep(lines);
  },
  correct(lines, real, { steps }) {
    const last = reach(path(lines.at)[0], steps);
    edit(real, text(last));
    return model.correct(lines, last);
  },
  end(lines, real, { number }) {
    edit(real, real.played);
    const after = model.end(lines, number % 2 ? { cut: true } : null);
    assert.equal(recordOf({}, after).cut, number % 2 ? true : undefined);
    assert.deepEqual(recordOf({}, model.undo(after)), recordOf({}, lines));
    return after;
  },
  undo(lines, real) {
    if (real.past.length) Object.assign(real, { future: [real.played, ...real.future], played: real.past.pop() });
    return model.undo(lines);
  },
  redo(lines, real) {
    if (real.future.length) Object.assign(real, { past: [...real.past, real.played], played: real.future.shift() });
    return model.redo(lines);
  },
  async reload(lines) {
    const after = (await unpack(structuredClone(pack(lines, { review: null })), newRoot(), reach)).lines;
    assert.deepEqual(recordOf({}, after), recordOf({}, lines));
    assert.deepEqual(allLines(after).map(text), allLines(lines).map(text));
    return after;
  },
};

test("a game that is taken past its ending no longer ends there", () => {
  const last = reach(newRoot(), ["a"]);
  const ended = model.end(model.begin(last), { cut: true });
  const longer = model.keep(model.play(ended, reach(last, ["b"]), { aside: true }));
  assert.deepEqual([saved(longer), model.endingAt(longer, last)], ["ab", null]);
  assert.deepEqual(model.endingAt(model.undo(longer), last), { cut: true });
});

// Every line that Undo and Redo can bring to the screen.
function reachable(lines) {
  const found = allLines(lines);
  for (const travel of [model.undo, model.redo]) {
    for (let now = lines; travel(now) !== now; now = travel(now)) found.push(...allLines(travel(now)));
  }
  return found.map(text);
}

const steps = (minLength) => fc.array(fc.constantFrom("a", "b"), { minLength, maxLength: LENGTH });
const name = fc.oneof(fc.constantFrom(...Object.keys(ACTIONS)), fc.constantFrom("play", "play", "toGameEnd", "undo"));
const actions = fc.array(fc.record({ name, steps: steps(1), number: fc.nat(9) }), { maxLength: 60, size: "max" });

test("the saved game is exactly the moves played, and every earlier game can be had back", async () => {
  const holds = async (opened, sequence) => {
    let lines = model.begin(reach(newRoot(), opened));
    const real = { played: opened.join(""), past: [], future: [], opened: opened.join("") };
    const earlier = new Set([real.played]);
    for (const action of sequence) {
      lines = await ACTIONS[action.name](lines, real, action);
      assert.equal(saved(lines), real.played);
      assert.ok(lines.preview ? leadsTo(lines.at, lines.preview.last) : model.isKept(lines, lines.at));
      const found = reachable(lines);
      for (const game of earlier.add(real.played)) {
        assert.ok(
          found.some((line) => line.startsWith(game)),
          `${game} is lost`,
        );
      }
    }
  };
  await fc.assert(fc.asyncProperty(steps(0), actions, holds), { seed: 1, numRuns: 600 });
});
