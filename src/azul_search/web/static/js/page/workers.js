// Workers that each take one request at a time. Another starts when a request would wait for a search to end.

function worded(failure, hadStarted) {
  if (!hadStarted) return `The engine does not start in this browser. ${failure}`;
  // The browser's stack ends before Python sees that it does.
  return /call stack|recursion/.test(failure) ? "The JSON is nested too deeply" : `The engine failed. ${failure}`;
}

export class Workers {
  #starting;
  #most;
  #members = new Set(); // {worker, isReady, request}
  #waiting = []; // {message, seconds, signal, onPartial, resolve, reject, stop, isStopped}

  // `starting()` gives a promise of a worker's first message.
  constructor(starting, most) {
    this.#starting = starting;
    this.#most = most;
  }

  // Starts a worker. The promise is kept once that is ready, or has failed.
  grow() {
    const member = { worker: new Worker(new URL("worker.js", import.meta.url), { type: "module" }) };
    const { worker } = member;
    this.#members.add(member);
    return new Promise((resolve) => {
      const hear = (message) => {
        this.#hear(member, message);
        resolve();
      };
      worker.onmessage = ({ data }) => hear(data);
      worker.onerror = ({ message }) => hear({ failure: message ?? "Its worker did not load." });
      this.#starting().then(
        (first) => worker.postMessage(first),
        (error) => hear({ error }),
      );
    });
  }

  // Gives the final reply. A search, which has `seconds`, stops after those or when `signal` is aborted.
  run(message, { seconds, signal, onPartial }) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ message, seconds, signal, onPartial, resolve, reject });
      this.#handOut();
    });
  }

  #handOut() {
    for (const { signal, reject } of this.#waiting) if (signal?.aborted) reject(signal.reason);
    this.#waiting = this.#waiting.filter(({ signal }) => !signal?.aborted);
    for (const member of this.#members) {
      if (member.isReady && !member.request && this.#waiting.length) this.#begin(member, this.#waiting.shift());
    }
    const soonFree = [...this.#members].filter(({ request }) => !request || request.isStopped);
    if (this.#waiting.length > soonFree.length && this.#members.size < this.#most) this.grow();
  }

  #begin(member, request) {
    const { message, seconds, signal } = request;
    const lifeline = seconds && URL.createObjectURL(new Blob(["."])); // the search goes on while it can read this
    const deadline = seconds && setTimeout(() => request.stop(), 1000 * seconds);
    request.stop = () => {
      request.isStopped = true;
      if (lifeline) URL.revokeObjectURL(lifeline);
      clearTimeout(deadline);
      signal?.removeEventListener("abort", request.stop);
    };
    signal?.addEventListener("abort", request.stop);
    member.request = request;
    member.worker.postMessage({ ...message, lifeline });
  }

  #hear(member, { partial, reply, failure, error }) {
    const { request } = member;
    if (partial) return request.onPartial(JSON.parse(partial));
    if (failure || error) this.#dismiss(member, error ?? new Error(worded(failure, member.isReady)));
    if (reply) request.resolve(JSON.parse(reply));
    request?.stop();
    Object.assign(member, { isReady: true, request: null });
    this.#handOut();
  }

  // A worker that does not start takes the waiting requests with it, or they would start one after another for ever.
  #dismiss(member, error) {
    member.worker.terminate();
    this.#members.delete(member);
    for (const request of member.isReady ? [member.request] : this.#waiting.splice(0)) request?.reject(error);
  }
}
