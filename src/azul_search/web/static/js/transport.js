// Carries one request to the engine, here by HTTP to `azul serve`. No other module knows how.

// The page without a server has {about, position, licences} here, which it can draw before the engine has loaded,
// and `loadEngineFor(position)`.
export const site = null;

// Gives the final reply, which may be {error}, or null if the engine could not be heard to the end.
// `body` is a Blob or a JSON value. Aborting `signal` closes the connection, which stops a search.
export async function send(route, body, signal, onPartial) {
  const isFile = body instanceof Blob;
  const request = {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  };
  try {
    const response = await fetch(`api/${route}`, request);
    if (response.headers.get("Content-Type") === "application/x-ndjson") return await lastReply(response, onPartial);
    if (response.ok || response.headers.get("Content-Type") === "application/json") return await response.json();
    return response.status >= 500 ? null : { error: { field: "", message: await response.text() } };
  } catch {
    return null;
  }
}

async function lastReply(response, onPartial) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const reply of lines.map((line) => JSON.parse(line))) {
      if (!reply.partial) return reply.interrupted ? null : reply;
      onPartial(reply);
    }
  }
  return null;
}
