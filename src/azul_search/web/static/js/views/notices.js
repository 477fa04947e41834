// What the page has to say: notices last until their cause has gone, and a toast passes.

import { h } from "../dom.js";
import { notify, state } from "../state.js";

const small = (label, onclick) => h("button.button.small", { type: "button", onclick }, label);

export function notices() {
  const items = Object.entries(state.notices).map(([kind, notice]) => {
    if (!notice) return null;
    const { text, action, stays, isFailure } = notice;
    const close = () => notify(kind, null);
    const run = () => {
      close();
      action.run();
    };
    const buttons = [action && small(action.label, run), !stays && small("Close", close)];
    const attributes = { key: kind, class: isFailure ? "failure" : kind, role: "alert" };
    return h("p.notice", attributes, h("span", null, text), buttons);
  });
  return h("div.notices", { key: "notices" }, items);
}

export function toast() {
  const { text, action } = state.toast ?? {};
  return h("div", { role: "status" }, text && h("p.toast", null, text, action && small(action.label, action.run)));
}
