"""Measures the engine against its speed targets, beside any rival in the same run."""

import json
import os
import platform
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from azul_core import AzulError, Position, vector_path
from azul_core.machine.files import decode, printable
from azul_core.notation import spelling
from azul_core.notation.json_text import values
from azul_search import __version__
from azul_search.cli.sources import load_position
from azul_search.lab.matches.client import Forfeit, split_command
from bench.speed import against_rival, engine_alone
from bench.speed.measuring import Reading, Repeat, openings

Row = Callable[[Repeat], Iterator[Reading]]

# The rows that share the rival's `speed` come first, to be close to it in time.
RIVAL_ROWS: dict[str, Row] = {
    "perft": against_rival.perft_speed,
    "games": against_rival.random_game_speed,
    "playouts": against_rival.playout_speed,
    "proofs": against_rival.proof_speed,
    "nodes": against_rival.node_speed,
}
OWN_ROWS: dict[str, Row] = {
    "threads": engine_alone.thread_speed,
    "jobs": engine_alone.job_speed,
    "time": engine_alone.time_kept,
    "memory": engine_alone.default_memory,
    "batch": engine_alone.batch_speed,
    "paths": engine_alone.path_speeds,
}
SLOW_ROWS: dict[str, Row] = {"threads-match": engine_alone.thread_match, "long-search": engine_alone.long_search}
ROWS = RIVAL_ROWS | OWN_ROWS | SLOW_ROWS


@click.command(epilog="\b\n" + "\n".join(f"{name:14} {row.__doc__}" for name, row in ROWS.items()))
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)), metavar="[ROW]...")
@click.option("--rival", metavar="COMMAND", help="Answers hints, and prints its speeds as JSON when given `speed`.")
@click.option("--endgames", type=click.Path(exists=True, path_type=Path), help="JSON lines of `position` and `margin`.")
@click.option("--perft-position", metavar="FILE", help="The position that the rival's `speed` counts from.")
@click.option("--perft-depth", type=click.IntRange(1, 12), default=5, show_default=True)
@click.option("--repeats", type=click.IntRange(1), default=3, show_default=True)
@click.option("--scale", type=click.FloatRange(0.0001, 1000), default=1.0, help="Multiplies the work in each row.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the figure of each repeat.")
def main(
    rows: tuple[str, ...],
    rival: str | None,
    endgames: Path | None,
    perft_position: str | None,
    perft_depth: int,
    repeats: int,
    scale: float,
    as_json: bool,
) -> None:
    """Measures each ROW. With none named: all that the options allow, but threads-match and long-search.

    The exit status is 1 if the engine gave a wrong answer. A missed target is only reported.
    """
    lacking = {} if endgames else {"proofs": "--endgames"}
    lacking |= {} if rival else dict.fromkeys(RIVAL_ROWS, "--rival")
    for name in (name for name in rows if name in lacking):
        raise click.UsageError(f"The row {name} needs {lacking[name]}.")
    chosen = [name for name in ROWS if name in (rows or ROWS.keys() - SLOW_ROWS.keys() - lacking.keys())]
    readings: dict[str, list[Reading]] = defaultdict(list)
    try:
        words = split_command(rival) if rival else []
        start = load_position(perft_position) if perft_position else openings(1)[0]
        cases = _read_endgames(endgames) if endgames else []
        for number in range(repeats):
            repeat = Repeat(number, words, start, perft_depth, cases, scale)
            for reading in (reading for name in chosen for reading in ROWS[name](repeat)):
                click.echo(f"{number + 1}/{repeats} {reading.label}: {_number(reading.value)}", err=True)
                readings[reading.label].append(reading)
    except KeyError as error:
        raise click.ClickException(f"An engine's answer lacks {error}") from None
    except (AzulError, Forfeit, OSError, json.JSONDecodeError, subprocess.CalledProcessError) as error:
        raise click.ClickException(printable(str(error))) from None
    finally:
        lines = [summarise(each) for each in readings.values()]
        if lines:  # what was measured before a failure or Ctrl-C is kept
            click.echo(json.dumps({"machine": _machine(), "rows": lines}) if as_json else _table(lines))
    if any(line["verdict"] == "WRONG" for line in lines):
        raise SystemExit(1)


def summarise(readings: list[Reading]) -> dict[str, Any]:
    """The median over repeats. Each ratio is taken within its repeat."""
    first, figures = readings[0], [reading.value for reading in readings]
    figure = statistics.median(figures)
    bases = [reading.base for reading in readings if reading.base is not None]
    wrong = [reading.wrong for reading in readings if reading.wrong]
    target, verdict = "", ""
    if first.at_least is not None:
        target, verdict = f">= {_number(first.at_least)}", "met" if figure >= first.at_least else "missed"
    if first.at_most is not None:
        target, verdict = f"<= {_number(first.at_most)}", "met" if figure <= first.at_most else "missed"
    return {
        "work": first.label,
        "unit": first.unit,
        "ours": statistics.median(reading.ours for reading in readings),
        "base": statistics.median(bases) if bases else None,
        "figure": figure,
        "figures": figures,
        "target": target,
        "verdict": "WRONG" if wrong else verdict,
        "notes": list(dict.fromkeys(wrong + [reading.note for reading in readings if reading.note])),
    }


def _read_endgames(path: Path) -> list[dict[str, Any]]:
    cases = [
        case for value in values(decode(path.read_bytes())) for case in (value if type(value) is list else [value])
    ]
    if not cases or not all(isinstance(case, dict) and "position" in case for case in cases):
        raise AzulError("bad_request", "", f"{path} must hold JSON objects, each with a position")
    for case in cases:
        case["position"] = Position.parse(case["position"])
        if "margin" in case:
            case["margin"] = spelling.number(case["margin"], -10_000, 10_000, "/margin", "A margin", "bad_request")
    return cases


def _table(lines: list[dict[str, Any]]) -> str:
    cells = [["Work", "Unit", "Ours", "Base", "Figure", "Spread", "Target", "Verdict"]]
    for line in lines:
        numbers = [_number(line[key]) for key in ("ours", "base", "figure")]
        spread = f"{_number(min(line['figures']))} to {_number(max(line['figures']))}" if line["figures"][1:] else ""
        cells.append([line["work"], line["unit"], *numbers, spread, line["target"], line["verdict"]])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    table = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
    notes = [f"- {line['work']}: {note}" for line in lines for note in line["notes"]]
    return "\n".join([_machine(), "", *table, "", *notes]).rstrip()


def _number(value: float | None) -> str:
    if value is None:
        return ""
    if value >= 1e6:
        return f"{value / 1e6:,.2f} M"
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _machine() -> str:
    details = Path("/proc/cpuinfo").read_text().splitlines() if os.path.exists("/proc/cpuinfo") else []
    model = next((line.partition(":")[2].strip() for line in details if "model name" in line), platform.machine())
    return f"azul {__version__} ({vector_path()}), Python {platform.python_version()}, {model}, {os.cpu_count()} cores"


if __name__ == "__main__":
    main()
