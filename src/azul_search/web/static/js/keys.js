// The keyboard.

import { askHere, bestHere, setHints } from "./analysis.js";
import * as game from "./game.js";
import { play, typeKey } from "./moving.js";
import { stopRetry } from "./retry.js";
import { nextMistake, startReview } from "./review.js";
import * as setup from "./setup.js";
import { state, update } from "./state.js";
import { openDialog } from "./views/dialogs.js";
import { colours } from "./words.js";

function escape() {
  if (state.picked) update({ picked: null, preview: null });
  else if (state.retry) stopRetry();
  else game.backToGame();
}

const SHORTCUTS = {
  ArrowLeft: game.stepBack,
  ArrowRight: game.stepOn,
  ArrowUp: () => game.switchLine(-1),
  ArrowDown: () => game.switchLine(1),
  Home: game.toStart,
  End: game.toEnd,
  " ": () => (bestHere() ? play(bestHere().move) : askHere({})),
  L: () => bestHere() && game.enterLine(state.node, bestHere().pv),
  H: () => setHints({ on: !state.hints.on }),
  T: () => state.node.view.threat && askHere(state.asked?.threat ? null : { threat: true }),
  D: () => state.node.view.phase === "deal" && game.dealAtRandom(),
  U: game.takeBack,
  A: () => void startReview(),
  M: nextMistake,
  S: setup.setUpPosition,
  E: setup.editPosition,
  N: () => openDialog("new"),
  O: () => openDialog("open"),
  "?": () => openDialog("help"),
};

// The editor's keys act at once: they wait for no answer.
function editorAction(key, target) {
  if (key === "Escape") return setup.cancelSetup;
  if (key === "Enter") return !target.matches("button") && (() => game.inTurn(setup.finishSetup));
  if (target.matches("input, select")) return null;
  if (colours().includes(key)) return () => setup.putColour(key);
  if (/^[1-5]$/.test(key)) return () => setup.chooseSpace(state.setup.cursor.field, Number(key));
  if (["Backspace", "Delete"].includes(key)) return setup.erase;
  if (["ArrowLeft", "ArrowUp"].includes(key)) return () => setup.stepCursor(-1);
  return ["ArrowRight", "ArrowDown", " "].includes(key) && (() => setup.stepCursor(1));
}

function boardAction(key, target) {
  if (target.matches("select") && key.length > 1) return null;
  if (key === "Escape" || key === "Backspace") return () => game.inTurn(escape);
  if (/^[1-9CF]$/.test(key) || colours().includes(key)) return () => game.inTurn(() => typeKey(key));
  return !state.retry && SHORTCUTS[key] && (() => game.inTurn(SHORTCUTS[key]));
}

export function onKey(event) {
  const { target, ctrlKey, metaKey, altKey } = event;
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  if (state.dialog || ctrlKey || metaKey || altKey) return;
  if (key === " " && target.matches("button, input, select")) return;
  const action = state.setup ? editorAction(key, target) : boardAction(key, target);
  if (!action) return;
  event.preventDefault();
  action();
}
