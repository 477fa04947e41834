"""Tunes the searches' constants by SPSA: each step is a short match between two sides that differ in all of them."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

import click
import msgspec

from azul_core import AzulError, Position
from azul_core.machine.files import write_atomically
from azul_core.notation import spelling
from azul_search import Limits, alphabeta
from azul_search.lab import MatchReport, match
from azul_search.lab.folders import claim_folder
from azul_search.mcts.tuning import BY_VALUE, IN_A_LAST_ROUND
from azul_search.play.games import turns
from azul_search.two_player import tuning as rollouts
from bench.accuracy.own_games import engine_for

USUAL = {"alphabeta": alphabeta.Tuning(), "rollouts": rollouts.Tuning(), "mcts": BY_VALUE}
KINDS: dict[str, Any] = {
    f"{search}.{field.name}": field.type
    for search, usual in USUAL.items()
    for field in cast(msgspec.inspect.StructType, msgspec.inspect.type_info(type(usual))).fields
    if isinstance(field.type, msgspec.inspect.IntType | msgspec.inspect.FloatType)
}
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


class State(msgspec.Struct):
    values: dict[str, float]
    steps: int = 0
    mean: float = 0  # with 3 or 4 players an even match has a lead below 0, and this learns it


def read_constant(text: str, last_rounds: bool) -> Constant:
    name, _, step_text = text.partition(":")
    name, _, start_text = name.partition("=")
    if name not in KINDS:
        raise click.BadParameter(f"There is no constant {name!r}. {spelling.nearest(name, KINDS)}")
    kind, (search, _, field) = KINDS[name], name.partition(".")
    whole = isinstance(kind, msgspec.inspect.IntType)
    least = 1e-6 if kind.ge is None else kind.ge
    most = kind.lt - 1e-6 if kind.le is None else kind.le
    usual = IN_A_LAST_ROUND if last_rounds and search == "mcts" else USUAL[search]
    try:
        start = float(start_text or getattr(usual, field))
        step = float(step_text or max(abs(start) / 3, whole))
    except ValueError:
        raise click.BadParameter(f"In {text!r}, START and STEP of NAME[=START][:STEP] must be numbers") from None
    if not least <= start <= most:
        raise click.BadParameter(f"{name} must start from {least:g} to {most:g}, not at {start:g}")
    if not 0 < step <= most - least:
        raise click.BadParameter(f"{name} needs a :STEP above 0 and up to {most - least:g}, not {step:g}")
    return Constant(name, start, step, whole, least, most)


def advantage(report: MatchReport) -> float:
    return report.score + (report.lead or 0) / POINTS_A_WIN


def last_round_start(players: int, variant: str, seed: int) -> Position:
    """In a quick game, the first position of a round that may be the last."""
    start = Position.new(players, variant=variant, seed=seed)
    played = turns(start, lambda position: engine_for().hint(position, Limits(nodes=8)).best, seed)
    return next(turn.before for turn in played if turn.before.phase == "draft" and turn.before.last_round is not False)


def steps_of(
    constants: list[Constant], state: State, side: str, steps: int, rate: float, last_rounds: bool, **terms: Any
) -> Iterator[None]:
    """Changes `state` step by step."""
    values, seed = state.values, terms.pop("seed")
    for number in range(state.steps, steps):
        rng = random.Random(f"{seed}/{number}")
        shifts = [rng.choice((-1, 1)) * each.step for each in constants]
        a, b = (
            [each.setting(values[each.name] + sign * shift, rng) for each, shift in zip(constants, shifts, strict=True)]
            for sign in (1, -1)
        )
        if last_rounds:
            seeds = [rng.getrandbits(48) for _ in range(0, terms["games"], terms["players"])]
            terms["positions"] = [last_round_start(terms["players"], terms["variant"], each) for each in seeds]
        found = advantage(match(",".join([side, *a]), ",".join([side, *b]), seed=rng.getrandbits(62), **terms))
        state.mean += (found - state.mean) / (number + 1)
        gain = rate * LAST_RATE ** (number / steps) * terms["games"] * (found - state.mean)
        for each, shift in zip(constants, shifts, strict=True):
            values[each.name] = each.within_bounds(values[each.name] + gain * shift)
        state.steps = number + 1
        yield


@click.command()
@click.argument("side")
@click.argument("constants", nargs=-1, required=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The run's folder.")
@click.option("--steps", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--games", type=click.IntRange(1), default=12, show_default=True, help="In each step.")
@click.option("--rate", type=click.FloatRange(0), default=0.02, show_default=True, help="In steps, for a game won.")
@click.option("--players", type=int, default=2, show_default=True)
@click.option("--variant", default="standard", show_default=True)
@click.option("--last-rounds", is_flag=True, help="Start each game at a round that may be the last.")
@click.option("--seed", type=int, default=0)
@click.option("--jobs", type=int, default=1)
def main(side: str, constants: tuple[str, ...], out: Path, **options: Any) -> None:
    """Tunes CONSTANTS, each NAME[=START][:STEP], for SIDE as `azul match` takes it. Prints them as a side.

    \b
    python -m bench.fitting.tune time_ms=2 mcts.exploration mcts.greed:0.1 --players 3 --out tuning
    """
    tuned, path = [read_constant(text, options["last_rounds"]) for text in constants], out / "values.json"
    state = State({each.name: each.start for each in tuned})
    settings = {"side": side, "constants": [each[:3] for each in tuned], **options}
    del settings["steps"], settings["jobs"]  # a finished run may be asked for more
    try:
        match(side, side, games=1, players=options["players"], variant=options["variant"])  # before it claims a folder
        with claim_folder(out, settings):
            if path.exists():
                state = msgspec.json.decode(path.read_bytes(), type=State)
            if state.values.keys() != {each.name for each in tuned}:
                raise click.ClickException(f"{path} holds other constants")
            for _ in steps_of(tuned, state, side, **options):
                write_atomically(path, msgspec.json.encode(state))
    except msgspec.MsgspecError as error:
        raise click.ClickException(f"{path} is damaged: {error}") from None
    except (AzulError, OSError) as error:
        raise click.ClickException(str(error)) from None
    values = [state.values[each.name] for each in tuned]
    if state.steps > 1 and values == [each.start for each in tuned]:
        click.echo("Nothing moved. Does this game's search use these constants?", err=True)
    shown = [round(value) if each.whole else float(f"{value:.3g}") for each, value in zip(tuned, values, strict=True)]
    click.echo(",".join(f"{each.name}={value}" for each, value in zip(tuned, shown, strict=True)))


if __name__ == "__main__":
    main()
