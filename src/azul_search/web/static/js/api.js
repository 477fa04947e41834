// Talks to `azul serve`, which knows every rule. A refusal is thrown as an Error with a `field`.

function refusal({ message, field }) {
  return Object.assign(new Error(message), { field });
}

async function post(route, body, signal) {
  const isFile = body instanceof Blob;
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new Error("The engine does not answer. Is azul serve still running?");
  });
  if (!response.ok) throw refusal((await response.json()).error);
  return response;
}

export async function ask(route, body = {}) {
  return (await post(route, body)).json();
}

// Gives a search's final reply. Aborting `signal` closes the connection, which stops the search.
export async function search(route, body, signal, onPartial = () => {}) {
  const reader = (await post(route, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    signal?.throwIfAborted();
    for (const reply of lines.map((line) => JSON.parse(line))) {
      if (reply.error) throw refusal(reply.error);
      if (!reply.partial) return reply;
      onPartial(reply);
    }
  }
  throw new Error("The engine stopped before it answered.");
}
