// The keyboard. A key goes to the control that has the focus if it means something there, and else to the board.

import { askHere, bestHere, setHints, toggleThreat } from "./analysis.js";
import { stopDrills } from "./drills.js";
import { act, dealAtRandom, enterLine, goBack, inTurn } from "./game.js";
import * as lines from "./model/lines.js";
import { play, takeBack, typeKey } from "./moving.js";
import { stopRetry } from "./retry.js";
import { nextMistake, startReview } from "./review.js";
import * as setup from "./setup.js";
import { state, update } from "./state.js";
import { openDialog } from "./views/dialogs.js";
import { colours } from "./words.js";

export const isTextField = (target) => target.matches?.("textarea, input:not([type=checkbox], [type=file])");

function leave() {
  if (state.picked) update({ picked: null, pointed: null });
  else if (state.drill) stopDrills();
  else if (state.retry) stopRetry();
  else goBack();
}

function onSpace() {
  if (state.node.view.phase === "deal") return state.game.autoDeal && lines.isLive(state.lines) && dealAtRandom();
  return bestHere() ? play(bestHere().move) : askHere({ hint: true, threat: false });
}

const SHORTCUTS = {
  ArrowLeft: () => act(lines.stepBack),
  ArrowRight: () => act(lines.stepOn),
  ArrowUp: () => act(lines.switchLine, -1),
  ArrowDown: () => act(lines.switchLine, 1),
  Home: () => act(lines.toStart),
  End: () => act(lines.toEnd),
  Undo: () => act(lines.undo),
  Redo: () => act(lines.redo),
  " ": onSpace,
  L: () => bestHere() && enterLine(state.node, bestHere().pv),
  H: () => setHints({ on: !state.hints.on }),
  T: toggleThreat,
  D: dealAtRandom,
  U: takeBack,
  A: () => void startReview(),
  M: nextMistake,
  S: setup.setUpPosition,
  E: setup.editPosition,
};
const DIALOGS = { N: "new", O: "open", G: "library", "?": "help" };
const EDITOR_SHORTCUTS = {
  Escape: setup.closeSetup,
  Undo: setup.undoEdit,
  Redo: setup.redoEdit,
  Finish: () => inTurn(setup.finishSetup),
};

// Enter goes on to the next field, and at last to the button that finishes.
function onEnter(target) {
  const fields = [...document.querySelectorAll("main :is(select, input, .field, .finish)")];
  const from = fields.includes(target) ? target : document.querySelector(".cursor");
  if (!state.setup.whole && (setup.isFullDeal() || fields.at(-2) === from)) inTurn(setup.finishSetup);
  else if (!from.matches(".cursor") || !setup.takeSeparator()) fields[fields.indexOf(from) + 1].focus();
}

// The editor's keys act at once: they wait for no answer.
function editorAction(key, target) {
  if (key in EDITOR_SHORTCUTS) return EDITOR_SHORTCUTS[key];
  if (key === "Enter") return !target.matches("button") && (() => onEnter(target));
  if (isTextField(target)) return null;
  if (colours().includes(key)) return () => setup.putColour(key);
  if (key === "0") return setup.skipFactory;
  if (key === " " && target.id === "setup-players") return () => setup.stepCursor(1); // the focus starts there
  if (target.matches("select") || (key === " " && target.matches("button"))) return null;
  if (/^[1-5]$/.test(key)) return () => setup.chooseSpace(setup.cursor().field, Number(key));
  if (["Backspace", "Delete"].includes(key)) return setup.erase;
  if (["ArrowLeft", "ArrowUp"].includes(key)) return () => setup.stepCursor(-1);
  if (key === " ") return () => setup.takeSeparator() || setup.stepCursor(1);
  if (key === "Tab") return setup.cursor().hasMovedOn && target.matches(".cursor") && setup.takeSeparator;
  return ["ArrowRight", "ArrowDown"].includes(key) && (() => setup.stepCursor(1));
}

function boardAction(key, target) {
  if (key === " " && target.matches("button, input, select")) return null;
  if (target.matches("select") && key === "Escape") return () => target.blur();
  if (target.matches("select") && /^(ArrowUp|ArrowDown|Home|End)/.test(key)) return null;
  if (key === "Escape" || key === "Backspace") return () => inTurn(leave);
  if (/^[1-9CF]$/.test(key) || colours().includes(key)) {
    const use = target.id === "why-not" ? (compare) => askHere({ compare }) : play;
    return () => inTurn(() => typeKey(key, use));
  }
  if (key in DIALOGS) return () => openDialog(DIALOGS[key]);
  if (state.puzzle || !SHORTCUTS[key]) return null;
  return () => {
    if (target.matches("select")) target.blur(); // the next keys are for the board too
    inTurn(SHORTCUTS[key]);
  };
}

function nameOf({ key = "", ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key.length === 1 ? key.toUpperCase() : key;
  if (altKey || (shiftKey && key === "Tab")) return null;
  return ctrlKey || metaKey ? { Z: shiftKey ? "Redo" : "Undo", Y: "Redo", Enter: "Finish" }[name] : name;
}

export function onKey(event) {
  const key = nameOf(event);
  const action = key && !state.dialog && (state.setup ? editorAction : boardAction)(key, event.target);
  if (!action) return;
  event.preventDefault();
  action();
}
