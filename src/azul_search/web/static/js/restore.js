// Brings back the user's work when the page starts.

import { draftEntry, gameEntry, lastVisit, loadGame } from "./autosave.js";
import { startDrills } from "./drills.js";
import { reach } from "./engine.js";
import { reopen } from "./files.js";
import { act } from "./game.js";
import * as library from "./library.js";
import { startHistory } from "./model/history.js";
import { gameOf, previewLine, show } from "./model/lines.js";
import { path, stepsTo } from "./model/positions.js";
import { KEYS, upgrade } from "./model/version1.js";
import { retry } from "./retry.js";
import { judgements, startReview } from "./review.js";
import { enterDeal, reopenDraft } from "./setup.js";
import { notify, state, update } from "./state.js";
import { startStudy } from "./study.js";

// The same text gets the same id, in whichever tab and however often it is met.
function idOf(text) {
  let hash = 0n;
  for (const character of text) hash = BigInt.asUintN(64, hash * 1_000_003n + BigInt(character.codePointAt(0)));
  return `1-${hash}`;
}

// Gives the visit that the text tells of, and whether all of it is now in the database.
async function moveIn(text) {
  const { stored, draft, typedDeal, hints } = upgrade(text);
  const { lines, game } = await loadGame(stored);
  if (typedDeal) game.typedDeal = { line: lines.at.view.line, factories: typedDeal };
  const visit = { game: idOf(text), draft: draft && `${idOf(text)}-draft`, dealing: Boolean(typedDeal), hints };
  const entries = [{ id: visit.game, ...gameEntry(lines, game) }];
  if (draft) entries.push({ id: visit.draft, ...draftEntry(startHistory({ draft, cursor: null })) });
  const present = new Set((await library.list()).map(({ id }) => id));
  for (const entry of entries) if (!present.has(entry.id)) await library.put(entry);
  return { visit, isSafe: !library.hasUnsaved() };
}

async function moveInVersion1() {
  let latest = null;
  for (const [key, storage] of KEYS.flatMap((key) => ["localStorage", "sessionStorage"].map((each) => [key, each]))) {
    const text = library.readLocal(storage, key);
    if (!text) continue;
    try {
      const { visit, isSafe } = await moveIn(text);
      if (isSafe) library.writeLocal(storage, key, null);
      latest = visit;
    } catch (error) {
      notify("stored", {
        text: `A game under ${key} in ${storage} does not open, and is left there. ${error.message}`,
      });
    }
  }
  return latest;
}

async function returnToPlace({ end, at, preview, retry: mistake }) {
  // Another tab may have played on, and then the place that it stored is the better one.
  if (JSON.stringify(end) !== JSON.stringify(stepsTo(gameOf(state.lines)))) return;
  const [root] = path(state.node);
  const puzzle = mistake && state.game.review && path(state.game.review.last)[mistake];
  if (judgements().has(puzzle)) return retry(puzzle);
  act(show, await reach(root, preview?.back ?? at));
  if (preview) act(previewLine, state.node, await reach(root, preview.last), await reach(root, at));
}

// Opens this tab's game, or else the latest. If there is none, `state.lines` stays null.
export async function returnToWork() {
  await library.resume();
  const [moved, last] = [await moveInVersion1(), lastVisit()];
  const visit = last.game || !moved ? last : moved;
  const entries = (await library.list()).filter(({ deleted }) => !deleted);
  const games = entries.filter(({ kind }) => kind === "game");
  const own = games.find(({ id }) => id === visit.game);
  try {
    if (games.length) await reopen(own ?? games[0]);
    if (own) await returnToPlace(visit);
    if (own && visit.dealing && state.node.view.phase === "deal") enterDeal();
  } catch (error) {
    notify("stored", { text: `The last game does not open, and stays in My games. ${error.message}` });
  }
  const draft = entries.find(({ id, kind }) => id === visit.draft && kind === "draft");
  if (own && visit.drill) startDrills(visit.drill);
  if (own && visit.reviewing) startReview(visit.reviewing.isDeep);
  if (own && visit.studying) startStudy();
  if (draft) reopenDraft(draft);
  update({ hints: { ...state.hints, ...visit.hints } });
}
