// Fetches the engine's large files, and keeps them for later visits. A file is {url, size, integrity}, and its content
// is in its name. The service worker knows this cache too.

import { showLoading } from "./loading.js";

const FOLDER = new URL("../../", import.meta.url);

const fetched = new Map(); // promises of blobs, by address

// There is none without HTTPS, or where storage is refused.
const openCache = async () => caches.open(`azul-engine ${FOLDER}`);

async function isWhole(blob, { integrity }) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  return integrity === `sha256-${btoa(String.fromCharCode(...digest))}`;
}

async function keptOrFetched(file, onBytes) {
  const url = new URL(file.url, FOLDER);
  const cache = await openCache().catch(() => null);
  const kept = await cache?.match(url);
  if (kept) {
    onBytes(file.size);
    return kept.blob();
  }
  const response = await fetch(url, { cache: cache ? "no-store" : "default" });
  if (response.status === 404) throw new Error("The site no longer has it. Reload, and take the new version.");
  if (!response.ok) throw new Error(`The site answers ${response.status} for ${file.url}.`);
  const [reader, parts] = [response.body.getReader(), []];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    onBytes(part.value.length);
  }
  const blob = new Blob(parts);
  if (cache && !(await isWhole(blob, file))) throw new Error(`${file.url} came damaged.`);
  await cache?.put(url, new Response(blob)).catch(() => {}); // if storage is full, the next visit fetches it again
  return blob;
}

const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

// Gives a blob for each file, under the same names. `what` is what the user is told is loading.
export async function download(what, files) {
  const due = Object.values(files).filter(({ url }) => !fetched.has(url));
  const total = due.reduce((sum, { size }) => sum + size, 0);
  let bytes = 0;
  const loading = showLoading();
  const onBytes = (more) => {
    bytes += more;
    loading.show(`Loading ${what}: ${megabytes(bytes)} of ${megabytes(total)} MB`, bytes / total);
  };
  if (due.length) onBytes(0);
  for (const file of due) {
    fetched.set(file.url, keptOrFetched(file, onBytes));
    fetched.get(file.url).catch(() => fetched.delete(file.url));
  }
  try {
    const blobs = Object.entries(files).map(async ([name, { url }]) => [name, await fetched.get(url)]);
    return Object.fromEntries(await Promise.all(blobs));
  } catch (error) {
    const cause = error instanceof TypeError ? "It needs a connection the first time." : error.message;
    throw new Error(`Could not load ${what}. ${cause}`);
  } finally {
    loading.end();
  }
}
