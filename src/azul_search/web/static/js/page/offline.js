// Has the service worker keep the page, and offers each new version that it has fetched.

import { hasUnsaved } from "../library.js";
import { notify } from "../state.js";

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

export async function keepForOffline() {
  let registration;
  try {
    registration = await navigator.serviceWorker.register("service-worker.js");
  } catch {
    return; // there is none without HTTPS, or where storage is refused
  }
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
