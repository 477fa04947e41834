"""Writes dist/site/: the board's own files, and the engine for it to run. `make site` runs this, in its tools."""

import base64
import gzip
import hashlib
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import archives
import fetching
from compiling import compiled_modules
from licences import licences

SITE = Path("dist/site")
BOARD = Path("src/azul_search/web/static")
NETWORKS = Path("src/azul_search/evaluation/networks")
# A static host sends no such header, so the page carries it.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'"
)
TRANSPORT = """import {{ connect }} from "./page/transport.js";

export const {{ send, site }} = connect({});
"""


def _integrity(data: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(data).digest()).decode()}"


def _add_large(name: str, data: bytes) -> dict[str, Any]:
    """Compressed here, since a host may not. The ending is not .gz, which some hosts have the browser unpack."""
    packed = gzip.compress(data, mtime=0)
    url = f"engine/{name}-{hashlib.sha256(packed).hexdigest()[:16]}.gzip"
    (SITE / url).write_bytes(packed)
    return {"url": url, "size": len(packed), "integrity": _integrity(packed)}


def _add_engine() -> dict[str, Any]:
    """Gives what js/page/transport.js connects with."""
    pyodide, library, engine = fetching.pyodide(), fetching.WORK / "library.zip", fetching.WORK / "engine.zip"
    engine.write_bytes(archives.engine(compiled_modules(pyodide), fetching.wheel("msgspec", fetching.MSGSPEC)))
    library.write_bytes(archives.standard_library(pyodide))
    known = subprocess.check_output(["node", "page/ask_engine.js", pyodide.resolve(), library.resolve(), engine])
    files = {
        "loader": pyodide / "pyodide.mjs",
        "runtime": pyodide / "pyodide.asm.mjs",
        "python": pyodide / "pyodide.asm.wasm",
        "library": library,
        "engine": engine,
    }
    (SITE / "engine").mkdir()
    return {
        "files": {name: _add_large(name, path.read_bytes()) for name, path in files.items()},
        "networks": {path.name: _add_large(path.stem, path.read_bytes()) for path in sorted(NETWORKS.glob("*.aznet"))},
        "lock": json.loads((pyodide / "pyodide-lock.json").read_text())["info"],
        **json.loads(known),
    }


def _complete_index() -> None:
    scripts = sorted(path.relative_to(SITE).as_posix() for path in SITE.glob("js/**/*.js"))
    tags = [
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<link rel="manifest" href="manifest.json">',
        '<link rel="apple-touch-icon" href="art/icon-192.png">',
        # Or the browser would learn of them one round trip at a time.
        *(f'<link rel="modulepreload" href="{script}">' for script in scripts),
    ]
    before, title, after = (SITE / "index.html").read_text().partition("</title>")
    (SITE / "index.html").write_text("\n    ".join([before + title, *tags]) + after)


def _add_service_worker(engine: dict[str, Any]) -> None:
    paths = sorted(path for path in SITE.rglob("*") if path.is_file() and path.suffix != ".gzip")
    sums = {path.relative_to(SITE).as_posix(): _integrity(path.read_bytes()) for path in paths}
    version = hashlib.sha256(repr(sums).encode()).hexdigest()[:16]
    del sums["index.html"], sums["service-worker.js"]
    contents = {
        "version": version,
        # The first has no checksum, since some hosts add to any HTML.
        "board": [{"url": "./"}, *({"url": url, "integrity": each} for url, each in sums.items())],
        "engine": list(engine["files"].values()),
        "networks": list(engine["networks"].values()),
    }
    script = SITE / "service-worker.js"
    script.write_text(script.read_text().replace('JSON.parse("CONTENTS")', json.dumps(contents)))


def main() -> None:
    fetching.build_tools()
    shutil.rmtree(SITE, ignore_errors=True)
    shutil.copytree(BOARD, SITE)
    shutil.copytree("page/static", SITE, dirs_exist_ok=True)
    engine = _add_engine()
    (SITE / "js/transport.js").write_text(TRANSPORT.format(json.dumps(engine)))
    (SITE / "licences.txt").write_text(licences(), encoding="utf-8-sig")  # the mark tells a browser the encoding
    _complete_index()
    _add_service_worker(engine)
    print(f"The page is in {SITE}/. To try it: python3 -m http.server --bind 127.0.0.1 --directory {SITE}")


if __name__ == "__main__":
    main()
