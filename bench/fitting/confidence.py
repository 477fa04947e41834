"""Fits a network's confidence: the factor on its log-odds under which quick hints best foretell the reference set.

The shipped networks' confidences are in lab/training/recipe.py.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize_scalar

from azul_core import Position
from azul_search import Engine, Limits
from azul_search.evaluation.netfile import read_network
from bench.accuracy.reference import Entry, load


def log_loss(engine: Engine, starts: list[tuple[Entry, Position]], nodes: int) -> float:
    pairs = []
    for entry, position in starts:
        hint = engine.hint(position, Limits(nodes=nodes), top=3, only=[each.move for each in entry.moves])
        pairs += [(said.win, np.mean(games.wins)) for said, games in entry.games_of(hint.moves)]
    stated, won = np.array(pairs).T
    stated = stated.clip(0.002, 0.998)
    return -float(np.mean(won * np.log(stated) + (1 - won) * np.log(1 - stated)))


@click.command(help=__doc__)
@click.argument("path", metavar="NETWORK", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--nodes", type=click.IntRange(1), help="Of each hint.  [default: 20,000, or 1,000 playouts]")
def main(path: Path, nodes: int | None) -> None:
    network = read_network(path)
    starts = [(entry, Position.from_line(entry.position)) for entry in load() if not entry.is_held_out]
    starts = [(entry, at) for entry, at in starts if network.plays(at.variant, at.player_count) and not at.last_round]
    nodes = nodes or (20_000 if 2 in network.players else 1000)
    with TemporaryDirectory() as folder:

        def loss_at(confidence: float) -> float:
            (trial := Path(folder) / path.name).write_bytes(replace(network, confidence=confidence).to_bytes())
            return log_loss(Engine(network=trial), starts, nodes)

        found = minimize_scalar(loss_at, bounds=(0.5, 2), options={"xatol": 0.02})
    click.echo(f"confidence {found.x:.2f}, with a log loss of {found.fun:.4f} in {len(starts)} positions")


if __name__ == "__main__":
    main()
