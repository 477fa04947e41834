// The one way to ask the engine, which knows every rule. While it is away a notice stays up, and requests wait.

import { childBy, grow, isDeal, path, rootOf, stepsTo } from "./model/positions.js";
import { notify } from "./state.js";
import { send } from "./transport.js";

const RETRY_MS = 400;
const AWAY = "The engine does not answer. Start azul serve again, and the board goes on from here.";

const MOST_DROPS = 3;

let away = null; // while the engine is, a promise of its return

export const isAway = () => away !== null;

// Gives whether the engine had really gone, or only one request was dropped.
async function awaitReturn() {
  notify("engine", { text: AWAY, stays: true });
  let looks = 0;
  do {
    looks++;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  } while (!(await send("about", {})));
  away = null;
  notify("engine", null);
  return looks > 1;
}

// Gives the final reply. A refusal is thrown as an Error with a `field`.
export async function ask(route, body = {}, { signal, onPartial } = {}) {
  for (let drops = 0; drops < MOST_DROPS; ) {
    const reply = await send(route, body, signal, (partial) => signal?.aborted || onPartial?.(partial));
    signal?.throwIfAborted();
    if (reply?.error) throw Object.assign(new Error(reply.error.message), { field: reply.error.field });
    if (reply) return reply;
    away ??= awaitReturn();
    if (!(await away)) drops++;
  }
  throw new Error("The engine is running, but this request does not get through to it.");
}

// The last node of a line that the engine gave: its start, then each step.
export const lineOf = ([start, ...rest]) => rest.reduce(grow, rootOf(start.view));

export const startAt = async (start, options) => lineOf(await ask("walk", { start, steps: [] }, options));

// The request that plays steps from a node. Unless `strictLid`, the start's lid gives way to the deals.
export function walkFrom(node, steps, strictLid = false) {
  const before = strictLid || !steps.some(isDeal) ? null : { start: path(node)[0].view.line, steps: stepsTo(node) };
  return { start: node.view.line, steps: steps.map((step, parent) => ({ parent, step })), before };
}

// The node that the steps lead to.
export async function reach(node, steps, options) {
  if (!steps.length) return node;
  const known = childBy(node, steps[0]);
  if (known) return reach(known, steps.slice(1), options);
  return (await ask("walk", walkFrom(node, steps), options)).slice(1).reduce(grow, node);
}
