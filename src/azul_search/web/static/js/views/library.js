// My games: the list of games and drafts.

import { exportAll } from "../backup.js";
import { sortDecks } from "../decks.js";
import { h } from "../dom.js";
import { exportEntry, newGame, openFiles, reopen } from "../files.js";
import * as library from "../library.js";
import { reviewOf } from "../model/stored.js";
import { reopenDraft } from "../setup.js";
import { state, update } from "../state.js";
import { counted } from "../words.js";
import { attempt, button, filesInput } from "./controls.js";

const PAGE = 50;
const MAY_BE_ERASED =
  "This browser has not promised to keep them. It may erase them when the disk is full, and Safari after a week without a visit. Export all gives you a copy.";
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const isOpen = ({ id }) => id === (state.setup?.slot ?? state.slot).id;

export async function refresh(dialog) {
  library.askToPersist().then((isPersistent) => {
    dialog.isPersistent = isPersistent;
    update();
  });
  dialog.entries = await library.list();
  update();
}

function defaultTitle({ kind, summary: { names, scores, moves } }) {
  if (kind === "draft") return "Draft";
  return names?.join(" – ") ?? `${moves ? "Game" : "Position"} for ${scores.length}`;
}

function facts(entry) {
  const { round, variant, scores, moves, isOver } = entry.summary;
  const parts = [
    isOver ? "Finished" : `Round ${round ?? 1}`,
    scores.join("–"),
    moves > 0 && counted(moves, "move"),
    variant === "gray" && "gray wall",
    entry.kind === "game" && (entry.content.review || reviewOf(entry)) && "reviewed",
  ];
  return parts.filter(Boolean).join(" · ");
}

// The first two walls in small, by which a game is known at a glance.
function walls({ summary }) {
  const wall = (rows) => [...rows.join("")].map((colour) => h("i", { class: colour !== "." && colour }));
  const shown = summary.walls.slice(0, 2).map((rows) => h("span", null, wall(rows)));
  return h("span.walls", { "aria-hidden": true }, shown);
}

// The page must not go on showing an entry that is deleted: its next move would store it again.
async function leave(entry, dialog) {
  if (state.setup?.slot?.id === entry.id) update({ setup: null });
  if (state.slot.id !== entry.id) return;
  const other = dialog.entries.find((each) => each.kind === "game" && !each.deleted && each.id !== entry.id);
  await (other ? reopen(other) : newGame());
  update({ dialog });
}

function row(entry, dialog) {
  const title = entry.title || defaultTitle(entry);
  const change = async (action) => {
    await action();
    await refresh(dialog);
  };
  const control = (label, action, style) =>
    button(label, null, { class: ["small", style], "aria-label": `${label} ${title}`, onclick: attempt(action) });
  const open = async (options) => {
    if (isOpen(entry)) return update({ dialog: null });
    const latest = (await library.list()).find(({ id }) => id === entry.id) ?? entry; // another tab may have played on
    return latest.kind === "draft" ? reopenDraft(latest) : reopen(latest, options);
  };
  const remove = async () => {
    await leave(entry, dialog);
    await library.amend(entry.id, { deleted: true });
  };
  const erase = async () => {
    await library.erase(entry.id);
    if (entry.kind === "game") await sortDecks([entry.record]);
  };
  const controls = entry.deleted
    ? [
        control("Restore", () => change(() => library.amend(entry.id, { deleted: false }))),
        control("Erase for good", () => change(erase)),
      ]
    : [
        control("Open", open, "primary"),
        control("Export", (options) => exportEntry(entry, options)),
        control("Delete", () => change(remove)),
      ];
  const name = h("input.title", {
    value: entry.title,
    placeholder: defaultTitle(entry),
    maxlength: 80,
    title: "Rename",
    "aria-label": `Name of ${defaultTitle(entry)}`,
    oninput({ target }) {
      entry.title = target.value;
      library.amend(entry.id, { title: target.value });
      update();
    },
    onkeydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault(); // it would submit the dialog, which closes it
      event.target.blur();
    },
  });
  const about = h(
    "div",
    null,
    name,
    h("p.note", null, isOpen(entry) && h("b", null, "Open now · "), facts(entry)),
    h("p.note", null, WHEN.format(entry.updated)),
  );
  const props = { key: entry.id, class: [isOpen(entry) && "current", entry.deleted && "deleted"] };
  return h("li.entry", props, walls(entry), about, h("div.row", null, controls));
}

export function libraryDialog(dialog) {
  const { entries = [], shown = PAGE } = dialog;
  const [kept, deleted] = [false, true].map((wanted) => entries.filter((entry) => entry.deleted === wanted));
  const rows = (some) => some.map((entry) => row(entry, dialog));
  const more = () => {
    dialog.shown = shown + PAGE;
    update();
  };
  const restore = async (files, options) => {
    await openFiles(files, options);
    await refresh(dialog);
  };
  return {
    title: "My games",
    body: [
      h("p.note", null, "Every game and draft is kept in this browser. Click a name to change it."),
      !dialog.isPersistent && h("p.judgement.inaccuracy", { key: "unsafe", id: "unsafe" }, MAY_BE_ERASED),
      h(
        "div.entries",
        { key: "entries" },
        h("ul", { id: "games" }, rows(kept.slice(0, shown))),
        kept.length > shown && button("Show more", null, { class: "small", onclick: more }),
        deleted.length > 0 && [h("h3", null, "Deleted"), h("ul", { id: "deleted" }, rows(deleted))],
      ),
    ],
    extra: [
      h("label.button", null, "Restore from a file", filesInput(restore, { class: "unseen" })),
      button("Export all", null, {
        onclick: attempt(exportAll),
        title: "One file with all games, side lines and drills",
      }),
    ],
  };
}
