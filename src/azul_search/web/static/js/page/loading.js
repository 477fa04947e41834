// Tells the user what is loading. Of several things, the one that began last is shown.

import { update } from "../state.js";

const notes = new Map();

const tell = () => update({ loading: [...notes.values()].at(-1) ?? null });

// Gives `show(text, share)` and `end()`.
export function showLoading() {
  let isOver = false;
  const loading = {
    show(text, share = null) {
      if (isOver) return;
      notes.set(loading, { text, share });
      tell();
    },
    end() {
      isOver = true;
      if (notes.delete(loading)) tell();
    },
  };
  return loading;
}
