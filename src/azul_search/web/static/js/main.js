// Starts the page.

import { followAnalysis } from "./analysis.js";
import { keep, partsOf } from "./autosave.js";
import { followDrills } from "./drills.js";
import { ask } from "./engine.js";
import { newGame, open, openFiles, openLink } from "./files.js";
import { inTurn } from "./game.js";
import { isTextField, onKey } from "./keys.js";
import { hasUnsaved, list } from "./library.js";
import { followOpponent } from "./opponent.js";
import { returnToWork } from "./restore.js";
import { followRollout } from "./rollout.js";
import { pasteTiles } from "./setup.js";
import { complain, say, state, update, watch } from "./state.js";
import { site } from "./transport.js";
import { openDialog } from "./views/dialogs.js";
import { drawPage, drawWaiting } from "./views/page.js";

const page = document.getElementById("page");

function openInPlace(action) {
  inTurn(async () => {
    const { slot, setup, dialog } = state;
    await action();
    if (dialog?.name === "welcome" || (!setup && state.slot.id === slot.id)) return;
    say("What was here is in My games.", { label: "Show", run: () => openDialog("library") });
  });
}

function onDrop(event) {
  const files = [...event.dataTransfer.files];
  const text = !isTextField(event.target) && event.dataTransfer.getData("text");
  if (!files.length && !text) return;
  event.preventDefault();
  openInPlace(() => (files.length ? openFiles(files) : open(text)));
}

function onPaste(event) {
  const [files, text] = [[...event.clipboardData.files], event.clipboardData.getData("text")];
  if ((state.dialog && state.dialog.name !== "welcome") || isTextField(event.target)) return;
  if (files.length) openInPlace(() => openFiles(files));
  else if (text && !(state.setup && pasteTiles(text))) openInPlace(() => open(text));
}

// The second click of a double click would meet whatever the first one brought under the pointer.
function onClick(event) {
  if (event.detail > 1 && !event.target.closest(".repeats")) {
    event.preventDefault();
    event.stopPropagation();
  }
  // A control that was clicked does not keep the keys: Space is the board's again.
  const control = event.target.closest("button, .switch");
  if (event.detail && control && !control.closest("dialog, .palette")) {
    const release = () => control.contains(document.activeElement) && document.activeElement.blur();
    release(); // now, or a dialog that this click opens would give the focus back
    setTimeout(release); // a label hands the focus to its input after the click
  }
}

async function start() {
  let isReady = false;
  watch(() => isReady || drawWaiting(page));
  update({ about: site?.about });
  state.about = await ask("about");
  await returnToWork();
  await inTurn(openLink);
  if (!state.lines) {
    const { setup, notices: told } = state;
    const isFirstVisit = !setup && !told.failure && !(await list()).length;
    await newGame();
    update({ setup, notices: told }); // a draft stays open, and so does the word on a link that did not
    if (isFirstVisit) {
      state.slot.kept = partsOf(state.lines, state.game); // this table enters My games only if it is played on
      openDialog("welcome");
    }
  }
  isReady = true;
  for (const watcher of [followOpponent, followAnalysis, followRollout, followDrills, keep, () => drawPage(page)])
    watch(watcher);
  update();
  addEventListener("keydown", onKey);
  addEventListener("click", onClick, true);
  addEventListener("hashchange", () => openInPlace(openLink));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", onDrop);
  addEventListener("paste", onPaste);
  addEventListener("beforeunload", (event) => state.notices.storage && hasUnsaved() && event.preventDefault());
}

start().catch((error) => complain(error, () => location.reload(), { stays: true }));
