// Has the service worker keep the page, and offers each new version that it has fetched.

import { hasUnsaved } from "../library.js";
import { notify, say, state, update } from "../state.js";

const PAUSES_MS = [0, 1000, 3000, 10_000, 30_000]; // before each try

// A reload loses nothing, unless storage is refused. Then the user is left to export their games first.
function reloadIfSafe() {
  const action = { label: "Reload", run: () => location.reload() };
  if (hasUnsaved()) notify("version", { text: "The board has a new version. Reload to use it.", action });
  else location.reload();
}

function offer(version) {
  const action = { label: "Use it", run: () => version.postMessage("take over") };
  notify("version", { text: "A new version is ready. Your games stay as they are.", action });
}

function followVersions(registration) {
  let current = registration.active;
  const followed = new Set([null]);
  const follow = (version) => {
    if (followed.has(version)) return;
    followed.add(version);
    const look = () => {
      if (version.state === "installed" && current) offer(version);
      if (version.state !== "activated") return;
      // In every tab, since the old version's scripts are gone.
      if (current) reloadIfSafe();
      current = version;
    };
    version.addEventListener("statechange", look);
    look();
  };
  follow(registration.installing);
  follow(registration.waiting);
  registration.addEventListener("updatefound", () => follow(registration.installing));
  // On a home screen the page may stay open for weeks.
  document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
}

// One file that does not come fails the whole of an installation.
const installed = (version) =>
  new Promise((resolve, reject) => {
    version.addEventListener("statechange", () => {
      if (version.state === "activated") resolve();
      if (version.state === "redundant") reject(new Error("A file did not come."));
    });
  });

// `loadRest()` fetches what the service worker leaves to the page.
export async function keepForOffline(loadRest) {
  if (!("serviceWorker" in navigator)) return; // there is none without HTTPS
  let [followed, isNew] = [null, false];
  for (const pause of PAUSES_MS) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    try {
      const registration = await navigator.serviceWorker.register("service-worker.js");
      if (registration !== followed) followVersions(registration);
      followed = registration;
      isNew ||= !registration.active;
      if (!registration.active) await installed(registration.installing ?? registration.waiting);
      await loadRest();
      update({ worksOffline: true });
      if (isNew && !state.dialog) say("The board is now ready for use offline.");
      return;
    } catch ({ name }) {
      if (name === "SecurityError") return; // storage is refused
    }
  }
  const action = { label: "Try again", run: () => keepForOffline(loadRest) };
  notify("offline", { text: "Not all of the board came from the site, so it does not work offline yet.", action });
}

// For a site that lacks a file of this version. Fetches the newer one, and gives the advice on how to get to it.
export async function lookForVersion() {
  const registration = navigator.serviceWorker?.controller && (await navigator.serviceWorker.ready);
  if (!registration) {
    // A reload alone would take the scripts from the browser's cache.
    const scripts = [...document.querySelectorAll("link[rel=modulepreload]")];
    await Promise.allSettled(scripts.map(({ href }) => fetch(href, { cache: "reload" })));
    return "Reload: it may have a new version.";
  }
  await registration.update().catch(() => {});
  if (registration.waiting) offer(registration.waiting);
  const isComing = registration.installing || registration.waiting;
  return isComing ? "It has a new version: choose Use it when that is offered." : "Try again later.";
}
