// Runs in the tests' tabs, and tells the console of each request to the engine, whichever way it goes: "asked hint",
// and "ended hint" once it is over. A request that the test's `window.holds(route)` picks is "held", and never sent.
{
  const USUAL_HINT_MS = 3000;
  const { fetch } = window;

  const isSent = (route) => {
    const isHeld = window.holds?.(route);
    console.debug(`${isHeld ? "held" : "asked"} ${route}`);
    return !isHeld;
  };

  window.fetch = (url, options) => {
    const route = /^api\/(.*)/.exec(url)?.[1];
    if (!route) return fetch(url, options);
    options.signal?.addEventListener("abort", () => console.debug(`ended ${route}`));
    return isSent(route) ? fetch(url, options) : new Promise(() => {});
  };

  // As the tests' server does, to leave the processor to the browser.
  const shortened = (body) => {
    const hint = JSON.parse(new TextDecoder().decode(body));
    return hint.time_ms === USUAL_HINT_MS ? new TextEncoder().encode(JSON.stringify({ ...hint, nodes: 3000 })) : body;
  };

  const watched = (worker) => {
    const post = worker.postMessage.bind(worker);
    const asked = []; // the page may hear a reply first, and send its next request at once
    worker.addEventListener("message", ({ data }) => data.reply && console.debug(`ended ${asked.shift()}`));
    worker.postMessage = (message) => {
      const { route } = message;
      if (route && !isSent(route)) return;
      if (route) asked.push(route);
      post(route === "hint" ? { ...message, body: shortened(message.body) } : message);
    };
    return worker;
  };

  window.Worker = new Proxy(Worker, { construct: (Real, given) => watched(new Real(...given)) });
}
