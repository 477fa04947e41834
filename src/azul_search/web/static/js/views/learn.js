// Learn: what all of My games say about one player, and the way to their drills.

import { h } from "../dom.js";
import { startDrills } from "../drills.js";
import { reopen } from "../files.js";
import { list } from "../library.js";
import { gameOf } from "../model/lines.js";
import { path } from "../model/positions.js";
import { examine } from "../review.js";
import { state, update } from "../state.js";
import { choosePlayer, startStudy, stopStudy, titleOf } from "../study.js";
import { cost, counted, finePercent, inPast, midSentence } from "../words.js";
import { attempt, button, progressBar, select } from "./controls.js";
import { deckCounts } from "./drill.js";
import { lossBars, lossByGame } from "./losses.js";
import { betterMove, whyInBrief } from "./why.js";

const NO_GAMES =
  "Play or open some games, and this shows where you lose most and drills your mistakes. Until then there are puzzles from the engine's games.";

function reviewing({ games, reviewed }) {
  const { studying } = state;
  const row = (text, ...more) => h("div.row.judgement", { key: "study", id: "study" }, h("span", null, text), more);
  if (studying) {
    const { done, total, share } = studying;
    return row(
      total ? `Reviewing game ${done + 1} of ${total}…` : "Reviewing…",
      progressBar("Review of all games", total && (done + share) / total),
      button("Stop", null, { class: "small", onclick: stopStudy }),
    );
  }
  const due = games.length - reviewed.length;
  const start = button(`Review ${counted(due, "game")}`, null, { class: "primary push", onclick: () => startStudy() });
  return (
    due > 0 && row(`Reviewed: ${reviewed.length} of ${games.length}. Each takes about twenty seconds, once.`, start)
  );
}

// The costliest moves of the kind that was chosen. `open(game, step)` makes a click's handler.
function movesOfKind({ profile, marked, reviewed }, kind, open) {
  const moves = marked.filter((move) => move.kind === kind);
  const item = (move) => {
    const where = `${profile.games.find(({ key }) => Number(key) === move.game).label}, ${titleOf(reviewed[move.game])}`;
    const said = [
      h("span.verdict", null, move.verdict),
      ` ${where}, round ${move.round}: you ${inPast(move.text)}, and gave away ${cost(move)}.`,
    ];
    const props = { type: "button", class: move.verdict, onclick: open(move.game, move.step) };
    return h("li", null, h("button.turn", props, h("p", null, said), betterMove(move), whyInBrief(move.why)));
  };
  const title = profile.kinds.find(({ key }) => key === kind)?.label;
  const advice = state.about.advice[kind] && h("p", null, state.about.advice[kind]);
  const props = { key: "kind", id: "kind", tabindex: -1 };
  return moves.length > 0 && h("div.lead", props, h("h3", null, title), advice, h("ol", null, moves.map(item)));
}

function headline({ loss, loss_error: error, points_lost: points }) {
  const figure = h("b", { title: `Give or take ${finePercent(error)}` }, finePercent(loss));
  return h(
    "p.headline",
    null,
    "An average move gives away ",
    figure,
    ` of the chance to win, and ${points.toFixed(1)} points.`,
  );
}

// The kinds come with the costliest first.
function firstAdvice({ kinds }) {
  const kind = kinds.find(({ key, mistakes }) => mistakes && state.about.advice[key]);
  return (
    kind &&
    h(
      "p.judgement",
      { key: "advice" },
      h("b", null, `Work on this first: ${midSentence(kind.label)}. `),
      state.about.advice[kind.key],
    )
  );
}

function figures(findings, dialog) {
  const { profile, reviewed, counts } = findings;
  const { overall, verdicts, trend, games, players, player } = profile;
  const open = (key, step = null) =>
    attempt(async (options) => {
      const entry = (await list()).find(({ id }) => id === reviewed[key].id); // as it is now, or a move would fork it
      await reopen(entry ?? reviewed[key], options);
      const node = step !== null && path(gameOf(state.lines))[step + 1];
      if (node) examine(node);
    });
  const chooseKind = (kind) => {
    dialog.kind = kind;
    update({ focus: "#kind" });
  };
  const names = players.map((name) => [name, name]);
  const marks = Object.entries(state.about.marks).map(([verdict, mark]) =>
    h("span", { title: verdict }, h("span.mark", { class: verdict }, mark), ` ${verdicts[verdict]}`),
  );
  return h(
    "div.stack",
    { key: "profile", id: "profile" },
    h(
      "div.row",
      null,
      select(names, player, (name) => choosePlayer(dialog, name), { "aria-label": "Player" }),
      h("span.note", null, `${counted(games.length, "game")}, ${counted(overall.moves, "move")}`),
      h("span.row.push.marks", null, marks),
    ),
    headline(overall),
    firstAdvice(profile),
    h("p.trend", { class: trend?.direction }, trend?.text ?? "A trend needs a few more games."),
    lossByGame(profile, ({ key }) => open(key)),
    h(
      "div.sources",
      null,
      lossBars("By kind of mistake", profile.kinds, chooseKind),
      lossBars("By round", profile.rounds),
    ),
    h(
      "p.note",
      { key: "key" },
      "Both columns are for an average move. Once a game is decided, a mistake costs only points.",
    ),
    movesOfKind(findings, dialog.kind, open),
    h("p.note", { id: "deck" }, `Drills: ${deckCounts(counts) || "no clear mistake so far, so there are puzzles"}.`),
  );
}

export function learnDialog(dialog) {
  const { findings } = dialog;
  if (!findings) return { title: "Learn", body: !dialog.error && h("p.note", null, "Reading My games…") };
  const { games, profile, owner, counts } = findings;
  const label = counts?.new || counts?.due ? "Start the drills" : "Solve puzzles";
  const onclick = () => startDrills({ owner, player: profile?.player });
  return {
    title: "Learn",
    body: [!games.length && h("p", null, NO_GAMES), reviewing(findings), profile && figures(findings, dialog)],
    extra: button(label, null, { class: (profile || !games.length) && "primary", onclick }),
  };
}
