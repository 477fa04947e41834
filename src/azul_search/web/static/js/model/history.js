// Undo and redo, for any value that is never changed in place.

export const startHistory = (present) => ({ past: [], present, future: [] });

export const record = ({ past, present }, next) => ({ past: [...past, present], present: next, future: [] });

export function undo(history) {
  const { past, present, future } = history;
  return past.length ? { past: past.slice(0, -1), present: past.at(-1), future: [present, ...future] } : history;
}

export function redo(history) {
  const { past, present, future } = history;
  return future.length ? { past: [...past, present], present: future[0], future: future.slice(1) } : history;
}
