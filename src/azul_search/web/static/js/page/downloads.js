// Fetches the engine's large files, and keeps them for later visits. A file is {url, size, integrity}, and its content
// is in its name. The service worker knows this cache too.

import { showLoading } from "./loading.js";
import { lookForVersion } from "./offline.js";

const FOLDER = new URL("../../", import.meta.url);
const MOST_SILENT_SECONDS = 30;

const fetched = new Map(); // promises of blobs, by address

// There is none without HTTPS, or where storage is refused.
const openCache = async () => caches.open(`azul-engine ${FOLDER}`);

async function isWhole(blob, { integrity }) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  return integrity === `sha256-${btoa(String.fromCharCode(...digest))}`;
}

// Gives a `signal` that is aborted once `putOff()` has not been called for too long, and `end()`.
function watchSilence() {
  const controller = new AbortController();
  const giveUp = () => controller.abort(new Error(`Nothing came from the site for ${MOST_SILENT_SECONDS} seconds.`));
  let timer;
  const end = () => clearTimeout(timer);
  const putOff = () => {
    end();
    timer = setTimeout(giveUp, 1000 * MOST_SILENT_SECONDS);
  };
  return { signal: controller.signal, putOff, end };
}

async function keptOrFetched(file, onBytes, signal) {
  const url = new URL(file.url, FOLDER);
  const cache = await openCache().catch(() => null);
  const kept = await cache?.match(url);
  if (kept) {
    onBytes(file.size);
    return kept.blob();
  }
  const failWith = (cause) => () => Promise.reject(signal.reason ?? new Error(cause));
  const response = await fetch(url, { cache: cache ? "no-store" : "default", signal }).catch(
    failWith("It needs a connection the first time."),
  );
  if (response.status === 404) throw new Error(`The site lacks ${file.url}. ${await lookForVersion()}`);
  if (!response.ok) throw new Error(`The site answers ${response.status} for ${file.url}.`);
  const [reader, parts] = [response.body.getReader(), []];
  const read = () => reader.read().catch(failWith("The download broke off."));
  for (let part = await read(); !part.done; part = await read()) {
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
  const silence = watchSilence(); // one for all files, since on a slow line some wait for the others
  const onBytes = (more) => {
    silence.putOff();
    bytes += more;
    loading.show(`Loading ${what}: ${megabytes(bytes)} of ${megabytes(total)} MB`, bytes / total);
  };
  if (due.length) onBytes(0);
  for (const file of due) {
    fetched.set(file.url, keptOrFetched(file, onBytes, silence.signal));
    fetched.get(file.url).catch(() => fetched.delete(file.url));
  }
  Promise.allSettled(due.map(({ url }) => fetched.get(url))).then(silence.end);
  try {
    const blobs = Object.entries(files).map(async ([name, { url }]) => [name, await fetched.get(url)]);
    return Object.fromEntries(await Promise.all(blobs));
  } catch (error) {
    throw new Error(`Could not load ${what}. ${error.message}`);
  } finally {
    loading.end();
  }
}
