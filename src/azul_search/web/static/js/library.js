// My games: every game and draft, in IndexedDB. An entry is
//   {id, kind: "game" | "draft", title, deleted, created, updated, summary, record, content, review, writer, revision, base}
// `review` is {of, result}, made while the game was not open: see study.js.
// `writer` is the page that wrote it, and `base` the revision which that page started from.

import { notify } from "./state.js";

const DATABASE = "azul-board";
const STORE = "games";
const UNSAVED = "azul-board-2-unsaved";

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

const writer = newId();
// Entries on their way to the database, or refused by it. sessionStorage has them too, as a reload waits for nothing.
const unsaved = new Map();
let connection = null;

export function readLocal(storage, key) {
  try {
    return globalThis[storage].getItem(key);
  } catch {
    return null;
  }
}

// Null removes the key. Gives whether the browser took it.
export function writeLocal(storage, key, text) {
  try {
    if (text === null) globalThis[storage].removeItem(key);
    else globalThis[storage].setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "id" });
    request.onerror = () => reject(request.error);
    request.onsuccess = () => resolve(request.result);
  });
}

// Runs `work(store)` as one transaction, and gives its result once that is written.
async function transact(mode, work) {
  try {
    connection ??= connect();
    const transaction = (await connection).transaction(STORE, mode);
    const written = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([work(transaction.objectStore(STORE)), written]))[0];
  } catch (error) {
    connection = null; // the browser may have closed it
    throw error;
  }
}

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function warn(error) {
  const cause = error?.name === "QuotaExceededError" ? "storage is full" : "storage is refused";
  const text = `This browser's ${cause}, so your latest work is only in this tab. Export it from My games.`;
  notify("storage", { text, stays: true });
}

function noteUnsaved() {
  writeLocal("sessionStorage", UNSAVED, unsaved.size ? JSON.stringify([...unsaved.values()]) : null);
  if (!unsaved.size) notify("storage", null);
}

// If another page has changed the entry since this one read it, this page's version goes beside it.
async function place(store, entry) {
  const found = await resultOf(store.get(entry.id));
  if (found && found.revision !== entry.base && found.writer !== entry.writer) {
    return place(store, { ...entry, id: `${entry.id}+${entry.writer}`, title: found.title && `${found.title} (copy)` });
  }
  store.put({ ...entry, ...(found && { title: found.title, created: found.created, review: found.review }) });
  return entry.id;
}

// Gives the id that the entry was stored under, or null if it was refused.
async function write(entry) {
  try {
    const id = await transact("readwrite", (store) => place(store, entry));
    if (unsaved.get(entry.id) === entry) unsaved.delete(entry.id);
    noteUnsaved();
    return id;
  } catch (error) {
    warn(error);
    return null;
  }
}

const writeUnsaved = () => Promise.all([...unsaved.values()].map(write));

let persisting = null;

// Gives whether the browser promises not to erase the games by itself. Some ask the user, so each page asks only once.
export function askToPersist() {
  persisting ??= Promise.resolve(navigator.storage?.persist?.()).then(Boolean, () => false);
  return persisting;
}

export function put(fields) {
  const now = Date.now();
  const entry = { title: "", created: now, ...unsaved.get(fields.id), ...fields, updated: now };
  return restore({ ...entry, revision: newId(), deleted: false });
}

// Stores an entry as it is, with its own dates.
export async function restore(fields) {
  const entry = { ...fields, writer };
  if (entry.summary.moves || entry.kind === "draft") askToPersist();
  unsaved.set(entry.id, entry);
  noteUnsaved();
  const id = await write(entry);
  if (id && unsaved.size) await writeUnsaved(); // there may be room again
  return id;
}

// Finishes the writes that a reload cut short.
export async function resume() {
  for (const entry of JSON.parse(readLocal("sessionStorage", UNSAVED)) ?? []) unsaved.set(entry.id, entry);
  await writeUnsaved();
}

export const hasUnsaved = () => unsaved.size > 0;

// Every entry, the latest first.
export async function list() {
  const stored = await transact("readonly", (store) => resultOf(store.getAll())).catch(warn);
  const byId = new Map([...(stored ?? []).map((entry) => [entry.id, entry]), ...unsaved]);
  return [...byId.values()].sort((a, b) => b.updated - a.updated);
}

// Sets `title`, `deleted` or `review`. The revision stays, so that a tab with the game open goes on with it.
export async function amend(id, changes) {
  if (unsaved.has(id)) Object.assign(unsaved.get(id), changes);
  noteUnsaved();
  await transact("readwrite", async (store) => {
    const found = await resultOf(store.get(id));
    if (found) store.put({ ...found, ...changes });
  }).catch(warn);
}

export async function erase(id) {
  unsaved.delete(id);
  noteUnsaved();
  await transact("readwrite", (store) => store.delete(id)).catch(warn);
  await writeUnsaved();
}
