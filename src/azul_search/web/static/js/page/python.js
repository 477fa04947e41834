// Starts Python, with the engine's modules, in a worker.

const PACKAGES = "/engine";

async function unpacked(file, type = "") {
  const content = await new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return new Blob([content], { type });
}

const TYPES = { loader: "text/javascript", runtime: "text/javascript", python: "application/wasm", library: "" };

// `files` are those of the page's build, and `lock` is what Pyodide's lock file says of Pyodide itself.
export async function startPython(files, lock) {
  const urls = {};
  for (const [name, type] of Object.entries(TYPES)) urls[name] = URL.createObjectURL(await unpacked(files[name], type));
  const [{ loadPyodide }, runtime] = await Promise.all([import(urls.loader), import(urls.runtime)]);
  const python = await new Promise((resolve, reject) => {
    // Pyodide only warns if the browser refuses its WebAssembly, and then waits for ever.
    const { warn } = console;
    console.warn = (cause) => (cause instanceof Error ? reject(cause) : warn(cause));
    const options = {
      indexURL: `${urls.python}#`, // it appends the file's name, which is no part of a blob's address
      stdLibURL: urls.library,
      lockFileContents: { info: lock, packages: {} },
      createPyodideModule: runtime.default,
      env: { PYTHONPATH: PACKAGES },
      fsInit: (system) => system.mkdir(PACKAGES), // Python would not look twice for a folder that was missing
    };
    loadPyodide(options).then(resolve, reject);
  });
  for (const url of Object.values(urls)) URL.revokeObjectURL(url);
  python.unpackArchive(await (await unpacked(files.engine)).arrayBuffer(), "zip", { extractDir: PACKAGES });
  return python;
}

export async function addNetwork(python, name, file) {
  const folder = `${PACKAGES}/azul_search/evaluation/networks`;
  python.FS.mkdirTree(folder);
  python.FS.writeFile(`${folder}/${name}`, new Uint8Array(await (await unpacked(file)).arrayBuffer()));
}
