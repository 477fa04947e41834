// Keeps one whole version of the page for use offline. A new one is fetched beside it, and waits until the user takes
// it or closes every tab. Games are in IndexedDB, which this never touches.

// The build fills this in. Each file is {url, integrity}.
const { version, board, engine, networks } = JSON.parse("CONTENTS");

const { scope } = self.registration;
const BOARD_OF_ANY_VERSION = `azul-board ${scope} `;
const BOARD = BOARD_OF_ANY_VERSION + version;
const ENGINE = `azul-engine ${scope}`; // js/page/downloads.js fills it too

const requestFor = ({ url, integrity }) => new Request(url, { integrity, cache: "no-cache" });
const withoutChecksum = (url) => url.replace(/-\w+\.gzip$/, "");

async function install() {
  const cache = await caches.open(ENGINE);
  const kept = (await cache.keys()).map(({ url }) => url.slice(scope.length));
  // What worked offline goes on working.
  const inUse = networks.filter(({ url }) => kept.map(withoutChecksum).includes(withoutChecksum(url)));
  await cache.addAll([...engine, ...inUse].filter(({ url }) => !kept.includes(url)).map(requestFor));
  await (await caches.open(BOARD)).addAll(board.map(requestFor));
}

async function activate() {
  await self.clients.claim();
  if (self.registration.installing) return; // it would lose the files that a still newer version has fetched
  for (const name of await caches.keys()) {
    if (name.startsWith(BOARD_OF_ANY_VERSION) && name !== BOARD) await caches.delete(name);
  }
  const cache = await caches.open(ENGINE);
  const wanted = [...engine, ...networks].map(({ url }) => scope + url);
  for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", () => self.skipWaiting());
self.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  if (!board.some((file) => new URL(file.url, scope).href === url)) return;
  event.respondWith(
    caches.match(url, { cacheName: BOARD, ignoreVary: true }).then((kept) => kept ?? fetch(event.request)),
  );
});
