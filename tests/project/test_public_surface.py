"""Pins what releases must keep: Python names and their parameters, commands and their flags, and protocol fields.

After adding something on purpose, run this file as a script to write public_surface.txt again.
"""

import enum
import importlib.util
import inspect
from contextlib import suppress
from pathlib import Path

import click

from azul_search.cli.group import COMMANDS, azul
from azul_search.protocol.answer import answer
from azul_search.protocol.schema import schema

PINNED = Path(__file__).with_name("public_surface.txt")
MODULES = ["azul_core", "azul_core.batch", "azul_search", "azul_search.batch", "azul_search.review", "azul_search.lab"]
RL_MODULES = ["azul_core.envs", "azul_search.envs"]
HAS_RL = all(map(importlib.util.find_spec, ["gymnasium", "pettingzoo"]))


def parameters(value):
    """Nothing for an enum or a compiled class, whose signatures are Python's own and change with it."""
    with suppress(TypeError, ValueError):
        if not isinstance(value, enum.EnumType) and (found := inspect.signature(value).parameters.values()):
            return f"({', '.join(each.name + '=' * (each.default is not each.empty) for each in found)})"
    return ""


def python_names():
    for module in map(importlib.import_module, MODULES + RL_MODULES * HAS_RL):
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}{parameters(value)}"
            for member in vars(value) if isinstance(value, type) else ():
                if not member.startswith("_"):
                    yield f"{module.__name__}.{name}.{member}{parameters(getattr(value, member))}"


def flags():
    context = click.Context(azul)
    for name in COMMANDS:
        for option in azul.get_command(context, name).params:
            spellings = option.opts + option.secondary_opts if isinstance(option, click.Option) else ["ARGUMENT"]
            yield f"azul {name} {' '.join(spellings)}"


def protocol_fields():
    for name, definition in schema()["$defs"].items():
        for field, kind in definition.get("properties", {}).items():
            yield f"protocol {name}.{field} {' '.join(map(str, kind.get('enum', ())))}".strip()
    for limit in answer({"op": "info"}, engine=None).limits:
        yield f"protocol InfoReply.limits.{limit}"


def surface():
    """Without the extra `rl`, its names are taken as pinned."""
    unchecked = [line for line in PINNED.read_text().splitlines() if line.startswith(tuple(RL_MODULES)) and not HAS_RL]
    return sorted({*python_names(), *flags(), *protocol_fields(), *unchecked})


def test_nothing_public_has_gone_or_changed():
    assert sorted(set(PINNED.read_text().splitlines()) - set(surface())) == []


def test_nothing_became_public_by_accident():
    assert sorted(set(surface()) - set(PINNED.read_text().splitlines())) == []


if __name__ == "__main__":
    PINNED.write_text("\n".join(surface()) + "\n")
