"""Nothing asks an index for this project by name: whoever holds that name there is a stranger."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
OWN_NAME = r"azul[-_.](engine|core|search)"


def test_no_requirement_names_the_project_and_the_tests_still_get_the_extras_that_they_use():
    assert not [each for listed in EXTRAS.values() for each in listed if re.match(OWN_NAME, each)]
    assert {*EXTRAS["web"], *EXTRAS["cluster"]} <= {*EXTRAS["test"]}


def test_no_text_says_to_install_the_project_by_name():
    by_name = re.compile(rf"(install|pip add|uv add|uvx|pipx run)( +-\S+)* +['\"]?{OWN_NAME}(?![-\w]*\S*\.(whl|tar))")
    patterns = "Makefile", "README.md", ".ci/*", ".github/*/*", "docs/*.md", "src/**/*.py", "*/*.py"
    files = [file for pattern in patterns for file in ROOT.glob(pattern) if file.is_file()]
    assert [file.name for file in files if by_name.search(file.read_text(encoding="utf-8"))] == []


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_asks_for_an_extras_libraries_alone_and_fails_when_pip_does(tmp_path):
    for name in "Makefile", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    programs = tmp_path / ".venv" / "bin"
    programs.mkdir(parents=True)
    (programs / "python").symlink_to(Path(sys.executable).resolve())
    (programs / "pip").write_text('#!/bin/sh\ncat "$4" > asked\nexit 1\n')
    (programs / "pip").chmod(0o755)
    done = subprocess.run(["make", "--old-file=.venv/.built", ".venv/.train"], cwd=tmp_path, capture_output=True)
    assert (tmp_path / "asked").read_text().splitlines() == PROJECT["dependencies"] + EXTRAS["train"]
    assert done.returncode and not (tmp_path / ".venv" / ".train").exists()


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("status", [0, 1])
def test_the_build_shows_its_progress_and_all_the_rest_when_it_fails(status, tmp_path):
    for name in "Makefile", "pyproject.toml", "setup.py":
        shutil.copy(ROOT / name, tmp_path)
    programs = tmp_path / ".venv" / "bin"
    programs.mkdir(parents=True)
    (programs / "python").touch()
    (programs / "pip").write_text(f'#!/bin/sh\necho "  [1/2] Compiling a"\necho "the cause" >&2\nexit {status}\n')
    (programs / "pip").chmod(0o755)
    done = subprocess.run(["make", ".venv/.built"], cwd=tmp_path, capture_output=True, text=True)
    assert "[1/2] Compiling a" in done.stderr
    assert ("the cause" in done.stderr) == bool(done.returncode) == bool(status)
    assert (tmp_path / ".venv" / ".built").exists() != status
