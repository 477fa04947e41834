"""How many last rounds a search follows to the game's end within its limits."""

import json
import time
from collections.abc import Iterator
from itertools import count, islice
from statistics import median

import click

from azul_core import Position
from azul_search import Engine, Limits
from azul_search.cli.options import limit_options
from azul_search.cli.sources import load_positions
from azul_search.lab.progress import bar
from azul_search.play.games import turns

ENGINE = Engine()


def fresh_positions(players: int, variant: str, factories: int, seed: int) -> Iterator[Position]:
    """From each quick game, the first position of a sure last round with so many factories left."""
    for number in count(seed * 10**6):
        start = Position.new(players, variant=variant, seed=number)
        played = turns(start, lambda position: ENGINE.hint(position, Limits(nodes=8)).best, number)
        last = (before for before, _, _ in played if before.last_round and before.legal_moves())
        yield from islice((each for each in last if sum(map(bool, each.factories)) == factories), 1)


@click.command()
@click.option("--positions", "file", type=click.Path(exists=True), help="In place of fresh games.")
@click.option("--count", "wanted", type=click.IntRange(1), default=40, show_default=True, help="Of fresh games.")
@click.option("--players", type=click.IntRange(2, 4), default=3, show_default=True)
@click.option("--variant", type=click.Choice(["standard", "gray"]), default="standard")
@click.option("--factories", type=click.IntRange(0, 4), default=2, show_default=True, help="That still have tiles.")
@click.option("--seed", type=click.IntRange(0, 1000), default=0)
@click.option("--top", default=1, show_default=True)
@click.option("--threads", default=1, show_default=True)
@limit_options
def main(
    file: str | None,
    wanted: int,
    players: int,
    variant: str,
    factories: int,
    seed: int,
    top: int,
    threads: int,
    limits: Limits | None,
) -> None:
    """Prints one JSON object for each kind of game among the positions. Times are CPU seconds."""
    fresh = islice(fresh_positions(players, variant, factories, seed), wanted)
    positions = load_positions(file) if file else list(fresh)
    kinds: dict[tuple[int, str], list[tuple[bool, bool, float]]] = {}
    with bar("Positions", len(positions)) as advance:
        for position in positions:
            start = time.process_time()
            hint = ENGINE.hint(position, limits, top=top, threads=threads)
            row = hint.round_solved, hint.exact, time.process_time() - start
            kinds.setdefault((position.player_count, position.variant), []).append(row)
            advance(1)
    for (seats, wall), rows in kinds.items():
        solved, exact, seconds = zip(*rows, strict=True)
        counts = {"positions": len(rows), "searched_out": sum(solved), "exact": sum(exact)}
        times = {"median_s": round(median(seconds), 3), "total_s": round(sum(seconds), 2)}
        click.echo(json.dumps({"players": seats, "variant": wall, **counts, **times}))


if __name__ == "__main__":
    main()
