"""Runs the JavaScript tests of the board's model."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def test_the_model_keeps_exactly_the_moves_played():
    if not shutil.which("node") or not (HERE.parent.parent / "node_modules" / "fast-check").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The model's test needs node, and `npm ci`")
    run = subprocess.run(["node", "--test", HERE / "model.test.js"], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
