// All that the page shows. Change it through `update`, and the watchers bring the rest in step.

export const state = {
  about: null, // the engine's facts: wall pattern, floor costs, levels
  lines: null, // the game, its side lines and the preview: see model/lines.js
  // {names, source, levels by seat (null: a person), autoDeal, lidUnknown, review, typedDeal}. Never changed
  // in place: a new one is what tells that it must be stored.
  game: null,
  slot: null, // the game's place in My games
  hints: { on: true, timeMs: 3000, top: 3, tutor: false },
  asked: null, // {node, hint, threat, compare}: a question about one position only
  analysis: null, // {node, threat, compare, reply, compared, why, running}
  picked: null, // {source, colour}: a move half made
  pointed: null, // the move that is pointed at
  coming: null, // the node of the engine's move, while that is shown before it is made
  examined: null, // the node of a mistake, while the position before it is shown
  setup: null, // the editor, while it is open
  retry: null, // {mistake, first, tried, judged, revealed}
  lesson: null, // the tutor's: see tutor.js
  walls: null, // {node, from, comparison, side, move}: one of two compared moves, shown at `from` with its likely walls
  drill: null, // {owner, player, asked, counts, task, start, shown, tried, outcome, controller}: no part of the game
  studying: null, // {done, total, share, controller}: the review of all of My games
  reviewing: null, // {done, total, isDeep}
  dialog: null, // {name, ...its fields}
  loading: null, // {text, share}: a part of the engine, on the page without a server
  worksOffline: false, // that page, once the browser has a whole copy
  toast: null, // {text, action}: it passes
  notices: {}, // {text, action, stays, isFailure} by kind: they last
  focus: null, // a selector that gets the focus after the next drawing

  get node() {
    return this.drill?.shown ?? this.lines.at;
  },

  // While there is one, the board takes a single try and gives nothing away.
  get puzzle() {
    return this.drill ?? this.retry;
  },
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

export function say(text, action = null) {
  const toast = { text, action };
  update({ toast });
  setTimeout(() => state.toast === toast && update({ toast: null }), action ? 8000 : 4000);
}

// Puts up the notice of a kind, or with null takes it down. The user can close it too, unless it `stays`.
export function notify(kind, notice) {
  if (notice || state.notices[kind]) update({ notices: { ...state.notices, [kind]: notice } });
}

export function complain(error, again = null, { kind = "failure", stays = false } = {}) {
  if (error.name === "AbortError") return;
  notify(kind, { text: error.message, stays, isFailure: true, action: again && { label: "Try again", run: again } });
}
