// Carries one request to the engine, here in this browser's workers. `make site` puts it in place of ../transport.js.

import { download } from "./downloads.js";
import { showLoading } from "./loading.js";
import { keepForOffline } from "./offline.js";
import { Workers } from "./workers.js";

const MOST_SEARCHES = 3; // at once. Each has its own Python and its own table, and further ones wait.

async function bytesOf(body, most) {
  // Of a file that is too large, the engine gets enough to refuse it.
  if (body instanceof Blob) return new Uint8Array(await body.slice(0, most + 1).arrayBuffer());
  return new TextEncoder().encode(JSON.stringify(body));
}

// Takes what the build knows, and gives the exports of ../transport.js.
export function connect({ files, networks, networkNames, usualNetwork, lock, routes, opening }) {
  const starting = async () => ({ lock, files: await download("the engine", files) });
  // The board's own questions have a worker to themselves, so that they never wait for a search.
  const [answering, searching] = [new Workers(starting, 1), new Workers(starting, MOST_SEARCHES)];

  const loadNetwork = (name) => download("the engine for this kind of game", { [name]: networks[name] });
  const loadEngineFor = ({ variant, players }) => loadNetwork(networkNames[variant][players.length]);

  async function start() {
    const loading = showLoading();
    loading.show("Starting the engine…");
    // What fails here is tried again, and told, when a request needs it.
    const fetched = download("the engine", { ...files, network: networks[usualNetwork] }).catch(() => {});
    await Promise.all([fetched, answering.grow(), searching.grow()]);
    loading.end();
    keepForOffline(() => loadNetwork(usualNetwork));
  }

  async function replyTo(route, body, signal, onPartial) {
    const { searches, maxBytes, seconds } = routes[route];
    const message = { route, body: await bytesOf(body, maxBytes), networks: {} };
    for (;;) {
      const options = { seconds: searches && seconds, signal, onPartial };
      const reply = await (searches ? searching : answering).run(message, options);
      if (!reply.needs) return reply;
      Object.assign(message.networks, await loadNetwork(reply.needs));
    }
  }

  async function send(route, body, signal, onPartial) {
    try {
      const reply = await replyTo(route, body, signal, onPartial);
      return reply.interrupted ? { error: { field: "", message: "The engine ran out of time." } } : reply;
    } catch ({ message }) {
      return { error: { field: "", message } };
    }
  }

  start();
  return { send, site: { ...opening, licences: "licences.txt", loadEngineFor } };
}
