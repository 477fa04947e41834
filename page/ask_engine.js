// Prints what the page must know before its engine has loaded, by running that engine as the build has packed it.
// The arguments are Pyodide's folder, the standard library and the engine.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, stdLibURL, engine] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const python = await loadPyodide({ stdLibURL });
python.unpackArchive(new Uint8Array(readFileSync(engine)), "zip");
python.runPython(`
from azul_search.protocol import wire
from azul_search.web.worker import known_beforehand
print(wire.encode(known_beforehand()).decode())`);
