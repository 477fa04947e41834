"""Runs the manual's examples, each page in a scratch folder that holds a copy of examples/.

A `python` block runs in its page's namespace, and each `$ ` line of a `console` block runs in a shell. An `sh` block
is for what a test cannot run: only its commands and flags are checked.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import click
import pytest

from azul_search.cli.group import COMMANDS, azul

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
# On these pages the output under a command must match too, with `...` standing for any text.
EXACT_PAGES = {"protocol.md", "commands.md"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    found = re.findall(r"^( *)```(\w*)\n(.*?)^\1```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, re.sub(f"(?m)^{indent}", "", text)) for indent, language, text in found]


def shell(command):
    done = subprocess.run(command, shell=True, input="", capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "100")


@each_page
def test_the_examples_run(page, scratch):
    namespace = {"__name__": "__main__"}
    if page.name == "batch.md":
        pytest.importorskip("pettingzoo")
    for language, text in blocks(page):
        if language == "python":
            exec(compile(text, f"{page.name} (an example)", "exec"), namespace)
        elif language == "console":
            for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                printed = shell(command)
                if shown.strip() and page.name in EXACT_PAGES:
                    pattern = ".*".join(re.escape(part) for part in "".join(shown.split()).split("..."))
                    assert re.fullmatch(pattern, "".join(printed.split())), f"{command}\n{printed}"


@each_page
def test_commands_that_are_not_run_have_real_flags(page):
    scripts = "\n".join(text for language, text in blocks(page) if language == "sh").replace("\\\n", " ")
    for line in scripts.splitlines():
        for call in re.findall(r"(?:^|[|;&] *|bin/)azul ((?:\"[^\"]*\"|'[^']*'|[^|;&<>#])+)", line.strip()):
            name, *words = shlex.split(call)
            context = click.Context(azul)
            command = azul if name.startswith("-") else azul.get_command(context, name)
            known = {flag for option in command.get_params(context) for flag in option.opts + option.secondary_opts}
            used = {word.partition("=")[0] for word in [name, *words] if re.match(r"--\w", word)}
            assert used <= known, line


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_paths_in_the_map_of_the_source_exist():
    """The page names a path from the root, or by its last parts within src/."""
    in_source = [path.as_posix() for path in (ROOT / "src").rglob("*")]
    named = re.findall(r"`([\w./-]+(?:/|\.(?:py|pyx|pxd|h|cpp|toml|txt|md|yml)))`", prose(ROOT / "docs/changing.md"))
    paths = {name.rstrip("/") for name in named if not name.startswith(("build/", "dist/"))}
    assert "alphabeta/node.pxd" in paths
    elsewhere = {path for path in paths if not any(each.endswith(f"/{path}") for each in in_source)}
    assert [path for path in elsewhere if not (ROOT / path).exists()] == []


def test_the_commands_page_has_every_command():
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"`azul {name}" not in page] == []


def test_both_example_clients_play_the_same_game(scratch):
    in_python = shell(f'"{sys.executable}" examples/client.py').splitlines()
    assert len(in_python) > 30
    assert re.fullmatch(r"Final scores: \d+ \d+", in_python[-1])
    if not shutil.which("node"):
        pytest.skip("Node is not installed")
    in_node = shell("node examples/client.mjs").splitlines()
    assert [line.partition(" (")[0] for line in in_node] == [line.partition(" (")[0] for line in in_python]
