"""Tunes the searches' constants by SPSA: each step is a short match between two sides that differ in all of them."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click
import msgspec

from azul_core import AzulError
from azul_core.machine.files import write_atomically
from azul_search import alphabeta
from azul_search.lab import MatchReport, match
from azul_search.mcts.tuning import BY_VALUE
from azul_search.rollouts import tuning as rollouts

USUAL = {"alphabeta": alphabeta.Tuning(), "rollouts": rollouts.Tuning(), "mcts": BY_VALUE}
POINTS_A_WIN = 20  # the lead is the steadier measure, so it counts beside the result
LAST_RATE = 0.25  # of the first


class Constant(NamedTuple):
    name: str
    start: float
    step: float  # by which each side differs from the present value
    whole: bool
    least: float
    most: float

    def within_bounds(self, value: float) -> float:
        return min(max(value, self.least), self.most)

    def setting(self, value: float, rng: random.Random) -> str:
        """A whole number is rounded at random, so that its mean is the value."""
        value = self.within_bounds(value)
        return f"{self.name}={int((value + rng.random()) // 1)}" if self.whole else f"{self.name}={value:.6f}"


def read_constant(text: str) -> Constant:
    try:
        name, _, step = text.partition(":")
        name, _, start = name.partition("=")
        search, _, field = name.partition(".")
        kind: Any = {each.name: each.type for each in msgspec.inspect.type_info(type(USUAL[search])).fields}[field]
        value = float(start or getattr(USUAL[search], field))
        whole = isinstance(kind, msgspec.inspect.IntType)
        least = 1e-6 if kind.ge is None else kind.ge
        most = kind.lt - 1e-6 if kind.le is None else kind.le
        return Constant(name, value, float(step or max(abs(value) / 3, whole)), whole, least, most)
    except (KeyError, ValueError, AttributeError):
        raise click.BadParameter(f"{text!r} is not NAME[=START][:STEP] for a number in a tuning.py") from None


def advantage(report: MatchReport) -> float:
    return report.score + (report.lead or 0) / POINTS_A_WIN


def steps_of(
    constants: list[Constant], state: dict[str, Any], side: str, steps: int, rate: float, **terms: Any
) -> Iterator[None]:
    """Changes `state` step by step. With 3 or 4 players, an even match has a lead below 0: `mean` learns it."""
    values, seed = state["values"], terms.pop("seed")
    for number in range(state["steps"], steps):
        rng = random.Random(f"{seed}/{number}")
        shifts = [rng.choice((-1, 1)) * each.step for each in constants]
        a, b = (
            [each.setting(values[each.name] + sign * shift, rng) for each, shift in zip(constants, shifts, strict=True)]
            for sign in (1, -1)
        )
        found = advantage(match(",".join([side, *a]), ",".join([side, *b]), seed=rng.getrandbits(62), **terms))
        state["mean"] += (found - state["mean"]) / (number + 1)
        gain = rate * LAST_RATE ** (number / steps) * terms["games"] * (found - state["mean"])
        for each, shift in zip(constants, shifts, strict=True):
            values[each.name] = each.within_bounds(values[each.name] + gain * shift)
        state["steps"] = number + 1
        yield


@click.command()
@click.argument("side")
@click.argument("constants", nargs=-1, required=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The same command resumes.")
@click.option("--steps", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--games", type=click.IntRange(1), default=12, show_default=True, help="In each step.")
@click.option("--rate", type=click.FloatRange(0), default=0.02, show_default=True, help="In steps, for a game won.")
@click.option("--players", type=int, default=2, show_default=True)
@click.option("--variant", default="standard", show_default=True)
@click.option("--seed", type=int, default=0)
@click.option("--jobs", type=int, default=1)
def main(side: str, constants: tuple[str, ...], out: Path, **options: Any) -> None:
    """Tunes CONSTANTS, each NAME[=START][:STEP], for SIDE as `azul match` takes it. Prints them as a side.

    \b
    python bench/tune.py time_ms=2 mcts.exploration mcts.greed:0.1 --players 3 --out tuning.json
    """
    tuned = [read_constant(text) for text in constants]
    state: dict[str, Any] = {"steps": 0, "mean": 0.0, "values": {each.name: each.start for each in tuned}}
    if out.exists():
        names, state = state["values"].keys(), json.loads(out.read_bytes())
        if state["values"].keys() != names:
            raise click.BadParameter(f"{out} tunes other constants")
    try:
        for _ in steps_of(tuned, state, side, **options):
            write_atomically(out, json.dumps(state, indent=1).encode())
    except AzulError as error:
        raise click.ClickException(error.message) from None
    values = [state["values"][each.name] for each in tuned]
    shown = [round(value) if each.whole else float(f"{value:.3g}") for each, value in zip(tuned, values, strict=True)]
    click.echo(",".join(f"{each.name}={value}" for each, value in zip(tuned, shown, strict=True)))


if __name__ == "__main__":
    main()
