// Starts the page.

import { followAnalysis } from "./analysis.js";
import { ask } from "./api.js";
import { h, patch } from "./dom.js";
import { newGame, open, openLink } from "./files.js";
import { inTurn } from "./game.js";
import { onKey } from "./keys.js";
import { followOpponent } from "./opponent.js";
import { judgeTry } from "./retry.js";
import { state, update, watch } from "./state.js";
import { save, savedState } from "./storage.js";
import { drawPage } from "./views/page.js";

const page = document.getElementById("page");

function onDrop(event) {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  inTurn(() => open(file));
}

function onPaste(event) {
  const text = event.clipboardData.getData("text");
  if (text && !state.dialog && !event.target.closest?.("input, textarea")) inTurn(() => open(text));
}

async function start() {
  state.about = await ask("about");
  Object.assign(state, await savedState());
  await inTurn(openLink);
  if (!state.game) await newGame();
  if (state.retry?.tried && !state.retry.judged) judgeTry(state.retry.tried);
  for (const watcher of [followOpponent, followAnalysis, () => drawPage(page), save]) watch(watcher);
  update();
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => inTurn(openLink));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", onDrop);
  addEventListener("paste", onPaste);
}

start().catch((error) => patch(page, [h("p.toast.failed", { role: "alert" }, error.message)]));
