// Puts the page together, and looks after focus and scrolling.

import { h, patch } from "../dom.js";
import { resultAt } from "../game.js";
import { examinedHere } from "../review.js";
import { rolloutHere } from "../rollout.js";
import { editPosition, setUpPosition } from "../setup.js";
import { state } from "../state.js";
import { site } from "../transport.js";
import { lessonHere } from "../tutor.js";
import { bar } from "./bar.js";
import { dialogBox, openDialog } from "./dialogs.js";
import { drillCard } from "./drill.js";
import { editorCard, stageInEditor } from "./editor.js";
import { hintsCard } from "./hints.js";
import { emptyStage, loadingNote } from "./loading.js";
import { movesCard } from "./moves.js";
import { notices, toast } from "./notices.js";
import { tile } from "./pieces.js";
import { retryCard, reviewCard } from "./review.js";
import { stageInPlay } from "./stage.js";
import { tutorCard } from "./tutor.js";

let drawn = {};
let watchedDock = null;
let dockHeight = 0;

function masthead(isWaiting = false) {
  const item = (label, onclick, disabled = isWaiting) => h("button", { onclick, disabled }, label);
  const opens = (name) => () => openDialog(name);
  const isEditing = isWaiting || Boolean(state.setup);
  return h(
    "header.masthead",
    null,
    h("h1", null, tile("B"), "Azul", h("small", null, "analysis board")),
    h(
      "nav",
      { "aria-label": "Game" },
      item("New game", opens("new")),
      item("My games", opens("library")),
      item("Learn", opens("learn")),
      item("Set up", setUpPosition, isEditing),
      item("Edit", editPosition, isEditing),
      item("Open", opens("open")),
      item("Save", opens("save"), isEditing),
      item("Share", opens("share"), isEditing),
      item("Help", opens("help")),
    ),
  );
}

function cards() {
  if (state.setup) return editorCard();
  if (state.drill) return drillCard();
  if (state.retry) return retryCard();
  // The hints come last: their height changes as they stream in, and would move what is below.
  const lesson = lessonHere();
  return [lesson?.judged ? tutorCard(lesson) : bar(), movesCard(), reviewCard(), !resultAt(state.node) && hintsCard()];
}

const PLAY = [".own", ".status"]; // with the factories between them

const isAtTop = (page) => page.querySelector(".status").getBoundingClientRect().bottom > 0;

// The parts that the user needs next, if what they did has changed that. If not all fit, the last one is kept.
function nextInSight(page) {
  const { node, lines, picked, retry, setup, drill, asked } = state;
  const play = isDocked(page) ? PLAY : [".table, .result"];
  if (state.slot !== drawn.slot) return [".masthead", ...(setup || state.reviewing ? [] : play)];
  if (setup) return []; // the focus leads there
  if (state.walls && state.walls !== drawn.walls) return [".table", ".own"];
  if (picked?.colour) return drawn.picked !== picked ? [".to-move"] : [];
  if (node !== drawn.node && node.view.phase === "tiling") return [".to-move"];
  const isElsewhere = [
    drill && (drill.start !== drawn.drilled || (drill.outcome && !drawn.isJudged)),
    (retry !== drawn.retry || lines.preview !== drawn.preview) && (retry || lines.preview || drawn.retry),
    examinedHere() && examinedHere() !== drawn.examined,
  ];
  if (isElsewhere.some(Boolean)) return isDocked(page) ? PLAY : [".game"];
  const isPlayed = lines.history !== drawn.history && (node !== drawn.node || resultAt(node));
  // A hint makes the bar taller. It must not cover the board of someone who has asked for it, or is looking there.
  const isAsked = asked?.hint && !asked.compare && !asked.threat && !rolloutHere();
  const isCovered = dockHeight > drawn.dockHeight && isDocked(page) && (isAsked || isAtTop(page));
  return isPlayed || isCovered || drawn.setup || (drawn.picked && !picked) ? play : [];
}

function keepInSight(page) {
  const { node, lines, picked, retry, setup, slot, analysis } = state;
  const current = page.querySelector(".record [aria-current=true], .previewed [aria-current=true]");
  const list = current?.closest(".record, .previewed");
  if (current && (current !== drawn.current || node !== drawn.node)) {
    list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  }
  for (const part of drawn.node ? nextInSight(page) : isDocked(page) && !setup ? PLAY : []) {
    page.querySelector(part)?.scrollIntoView({ block: "nearest" });
  }
  // The answer is followed as it grows, but not with each figure that streams in.
  const answer = page.querySelector("#why-not-answer");
  const answered = answer && `${analysis.compare} ${answer.childElementCount} ${analysis.running}`;
  if (answer && answered !== drawn.answered) answer.scrollIntoView({ block: "nearest" });
  const rollout = rolloutHere();
  const rolled = rollout?.running && `${rollout.games} ${page.querySelector("#rollout")?.childElementCount}`;
  if (rolled && rolled !== drawn.rolled) page.querySelector("#rollout")?.scrollIntoView({ block: "nearest" });
  drawn = { rolled, node, picked, retry, setup, slot, answered, preview: lines.preview, history: lines.history };
  Object.assign(drawn, { drilled: state.drill?.start, isJudged: Boolean(state.drill?.outcome) });
  Object.assign(drawn, { current, dockHeight, walls: state.walls, examined: examinedHere() });
}

// On a phone one bar of controls is fixed to the bottom of the screen.
const isDocked = (page) => getComputedStyle(page.querySelector(".dock")).position === "fixed";

function measureDock() {
  if (watchedDock.offsetHeight === dockHeight) return;
  dockHeight = watchedDock.offsetHeight;
  document.documentElement.style.setProperty("--dock", `${dockHeight}px`);
}

const dockSize = new ResizeObserver(measureDock);

// Until there is a game to show.
export function drawWaiting(page) {
  if (!site) return patch(page, [notices()]);
  const stage = h("div.stage", null, emptyStage(site.position));
  patch(page, [masthead(true), notices(), h("main", { key: "waiting", inert: "" }, stage), loadingNote()]);
}

export function drawPage(page) {
  const usedKeyboard = page.querySelector(".target:focus-visible");
  const stage = h("div.stage", { key: Boolean(state.setup) }, state.setup ? stageInEditor() : stageInPlay());
  patch(page, [
    masthead(),
    !state.dialog && notices(),
    h("main", null, stage, h("aside.side", null, cards())),
    toast(),
    loadingNote(),
    dialogBox(),
  ]);
  const dock = page.querySelector(".dock");
  if (dock !== watchedDock) {
    dockSize.disconnect();
    dockSize.observe(dock);
    watchedDock = dock;
  }
  measureDock(); // now, since what is scrolled into view must clear it
  const dialog = page.querySelector("dialog");
  if (state.dialog && !dialog.open) dialog.showModal();
  if (!state.dialog && dialog.open) dialog.close();
  // The line that was chosen by keyboard is no button any more, so the focus goes on to the next move.
  const focus = state.focus ?? (usedKeyboard?.isConnected === false && ".target, .table button, .result button");
  state.focus = null;
  const focused = focus && page.querySelector(focus);
  if (focused) {
    focused.focus({ preventScroll: true });
    if (!focused.closest(".dock")) focused.scrollIntoView({ block: "nearest" });
  }
  keepInSight(page);
}
