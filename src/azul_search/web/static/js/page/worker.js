// A worker that runs web/worker.py. Its first message starts it, and each further one is a request.
// It sends {isReady}, {partial}, {reply}, or {failure}, after which it is of no more use.

import { addNetwork, startPython } from "./python.js";

const LOOK_EVERY_MS = 50;
const SIGINT = 2;

let python = null;
let answer = null;
let search = null; // {lifeline, nextLook}

// A worker hears no message while it searches, and sharing memory takes headers that a static host does not send.
// But it can read a blob's address without pausing, and the page can revoke that address.
function isRevoked(url) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

// Python reads the first byte of this buffer whenever it checks for signals, which a search does every 4 ms.
const signals = {
  get 0() {
    if (!search || performance.now() < search.nextLook) return 0;
    const isStopped = isRevoked(search.lifeline);
    search.nextLook = isStopped ? Infinity : performance.now() + LOOK_EVERY_MS;
    return isStopped ? SIGINT : 0;
  },
  set 0(_) {},
};

async function start({ files, lock }) {
  python = await startPython(files, lock);
  python.setInterruptBuffer(signals);
  answer = python.runPython(`
from azul_search.web.worker import answer
lambda route, body, partial: answer(route, body.to_bytes(), partial)`);
  return { isReady: true };
}

async function serve({ route, body, lifeline, networks }) {
  for (const [name, file] of Object.entries(networks)) await addNetwork(python, name, file);
  search = lifeline && { lifeline, nextLook: 0 };
  const reply = answer(route, body, (partial) => postMessage({ partial }));
  search = null;
  return { reply };
}

addEventListener("message", async ({ data }) => {
  postMessage(await (data.files ? start(data) : serve(data)).catch((error) => ({ failure: String(error) })));
});
