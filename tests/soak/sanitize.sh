#!/bin/sh
# Builds the package with gcc's address and undefined-behaviour sanitizers, on Linux, and runs the fuzzer on it.
# The arguments go to fuzz.py:  tests/soak/sanitize.sh --count 1000000
# With SANITIZE_DIR set, the build stays in that folder and later runs reuse it.
# PYTHONMALLOC=pymalloc nearly halves the time, but then nothing guards the edges of Python's small objects.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=${SANITIZE_DIR:-$(mktemp -d)}
[ -n "${SANITIZE_DIR:-}" ] || trap 'rm -rf "$work"' EXIT

if [ ! -x "$work/venv/bin/azul" ]; then
    # From a copy, so that no object file of an ordinary build is reused.
    mkdir -p "$work/source"
    tar -C "$root" --exclude='*.so' --exclude='*.egg-info' -cf - src setup.py pyproject.toml README.md LICENSE |
        tar -C "$work/source" -xf -
    "${PYTHON:-python3}" -m venv "$work/venv"
    AZUL_SANITIZE=1 CC=gcc CXX=g++ "$work/venv/bin/pip" install --quiet "$work/source"
fi
if ! grep -q __asan_init "$work"/venv/lib/*/site-packages/azul_core/position.*.so; then
    echo "The build in $work has no sanitizer" >&2
    exit 1
fi

# Python is not built with the sanitizer, so its runtime must be loaded first. Python frees little at exit.
LD_PRELOAD="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)" \
    ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0:quarantine_size_mb=4 UBSAN_OPTIONS=print_stacktrace=1 \
    PYTHONMALLOC=${PYTHONMALLOC:-malloc} \
    "$work/venv/bin/python" "$root/tests/soak/fuzz.py" "$@"
