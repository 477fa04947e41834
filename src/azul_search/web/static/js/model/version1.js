// Reads what version 1 of the board kept in localStorage and sessionStorage.

import { startHistory } from "./history.js";

export const KEYS = ["azul-board-1-earlier", "azul-board-1"];

// Gives the game as `stored.js` packs it, the half-entered position if there is one, and the hints' settings.
export function upgrade(text) {
  const { start, steps, fields, review, node, hints, setup } = JSON.parse(text);
  const { cutAt, isFresh: _, ...details } = fields;
  let game = 0;
  for (const [index, { parent, side }] of steps.entries()) if (parent === game && !side) game = index + 1;
  const parents = new Set(steps.map(({ parent }) => parent));
  const sides = steps.map((_, index) => index + 1).filter((number) => number !== game && !parents.has(number));
  const ending = cutAt ? { line: cutAt, fields: { cut: true } } : null;
  const stored = {
    start,
    steps: steps.map(({ parent, step }) => ({ parent, step })),
    history: startHistory({ game, sides, ending }),
    recorded: 0,
    at: node,
    review,
    details,
  };
  if (setup?.whole && !Object.values(setup.draft.lid).some(Number)) {
    for (const colour in setup.draft.lid) setup.draft.lid[colour] = null; // zeros stood for a lid left out
  }
  const typedDeal = setup && !setup.whole ? setup.draft.factories : null;
  return { stored, draft: setup?.whole ? setup.draft : null, typedDeal, hints };
}
