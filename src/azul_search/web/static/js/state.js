// All that the page shows. Change it through `update`, and the watchers bring the rest in step.

export const state = {
  about: null, // the server's facts: wall pattern, floor costs, levels
  game: null, // {root, names, source, cutAt, levels by seat (null: a person), autoDeal, review, isFresh}
  node: null, // the position shown, a node of the game's tree
  hints: { on: true, timeMs: 3000, top: 3 },
  asked: null, // {node, threat, compare}: a question about one position only
  analysis: null, // {node, threat, reply, compared, running}
  picked: null, // {source, colour}: a move half made
  preview: null, // the move that is pointed at
  setup: null, // the editor, while it is open
  retry: null, // {mistake, tried, judged, revealed}
  reviewing: null, // {done, total}
  dialog: null, // {name, ...its fields}
  toast: null, // {text, failed, action}
  focus: null, // a selector that gets the focus after the next drawing
};

const watchers = [];
let due = false;

export function watch(watcher) {
  watchers.push(watcher);
}

export function update(changes) {
  Object.assign(state, changes);
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    for (const watcher of watchers) watcher();
  });
}

export function say(text, { failed = false, action = null } = {}) {
  const toast = { text, failed, action };
  update({ toast });
  setTimeout(() => state.toast === toast && update({ toast: null }), failed || action ? 8000 : 3000);
}

export function complain(error) {
  if (error.name !== "AbortError") say(error.message, { failed: true });
}
