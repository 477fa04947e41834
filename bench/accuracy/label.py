"""Makes the reference set, or adds games to it. It is safe to kill: the same command goes on where it stopped.

The set is model-labelled. Every game is played by this engine's searches, with several times a rollout's effort.
"""

from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import click

from azul_core import Move, Position
from azul_search import Engine, Limits
from azul_search.cli.options import worker_options
from azul_search.lab.progress import bar
from azul_search.play.games import play_game, turns
from azul_search.rollouts.near_best import Effort, NearBest
from azul_search.workers import ordered_map
from azul_search.workers.processes import Processes
from bench.accuracy.reference import FILE, Entry, PlayedOut, load, save

ENGINE = Engine(hash_mb=16)
SAVE_EVERY = 20  # positions


class Kind(NamedTuple):
    players: int
    variant: str = "standard"
    factories: int | None = None  # 0 for any unusual count


KINDS = (
    *[Kind(2)] * 6, *[Kind(3)] * 5, *[Kind(4)] * 3,
    *[Kind(2, "gray")] * 2, *[Kind(3, "gray")] * 2, Kind(4, "gray"),
    *[Kind(3, factories=5)] * 2, *[Kind(4, factories=7)] * 2, Kind(2, factories=0), Kind(3, "gray", 0),
)  # fmt: skip
PLAYERS = ("engine", "engine", "engine", "beginner", "easy", "medium")
ROUND_WEIGHTS = (2, 3, 4, 6, 5)  # the last is for all rounds from the fifth on
AT_A_ROUNDS_END, OPEN_GAMES = 0.2, 0.85  # shares of the positions
OPEN = (0.08, 0.92)  # the mover's win chance

# In nodes with 2 players, and in playouts with more.
CHOOSING, LATER_ROUNDS, LAST_ROUND = (200_000, 4_000), (2_000, 40), (8_000, 160)
THIS_ROUND = (Effort(240_000, 12_000, 400_000), Effort(4_800, 240, 0))


def new_entry(number: int) -> Entry:
    """A position of the kind that its number decides, and the three best moves by a search."""
    rng, (players, variant, factories) = Random(f"reference/{number}"), KINDS[number % len(KINDS)]
    if factories == 0:
        factories = rng.choice([count for count in range(3, 10) if count != 2 * players + 1])
    played_by, (wanted_round,) = rng.choice(PLAYERS), rng.choices(range(1, 6), ROUND_WEIGHTS)
    at_the_end, is_open = rng.random() < AT_A_ROUNDS_END, rng.random() < OPEN_GAMES
    while True:
        seed = rng.getrandbits(48)
        start = Position.new(players, variant=variant, factory_count=factories, seed=seed)
        found = [
            before
            for before, _, after in turns(start, partial(_move_of, played_by, seed), seed)
            if min(before.round, 5) == wanted_round and len(before.legal_moves()) > 2
            if not at_the_end or before.phase == "draft" != after.phase
        ]
        rng.shuffle(found)
        for position in found[:3]:
            if not is_open or OPEN[0] < ENGINE.evaluate(position).wins[position.to_move - 1] < OPEN[1]:
                moves = ENGINE.hint(position, Limits(nodes=CHOOSING[players > 2]), top=3).moves
                return Entry(number, position.to_line(), played_by, [PlayedOut(str(m.move), [], []) for m in moves])


def _move_of(played_by: str, seed: int, position: Position) -> Move:
    if played_by == "engine":
        return ENGINE.hint(position, Limits(nodes=LATER_ROUNDS[position.player_count > 2])).best
    return ENGINE.hint(position, level=played_by, seed=seed).best


def _later_move(position: Position) -> Move:
    nodes = LATER_ROUNDS if position.last_round is False else LAST_ROUND
    return ENGINE.hint(position, Limits(nodes=nodes[position.player_count > 2])).best


def played_out(games: int, given: Entry | int) -> Entry:
    entry = new_entry(given) if isinstance(given, int) else given
    position = Position.from_line(entry.position)
    seat, effort = position.to_move, THIS_ROUND[position.player_count > 2]
    this_round = NearBest(lambda each, top, nodes: ENGINE.hint(each, Limits(nodes=nodes), top=top), effort)
    for move in entry.moves:
        for game in range(len(move.margins), games):
            rng = Random(f"reference/{entry.number}/{game}")
            deal_seed = rng.getrandbits(48)
            result = play_game(this_round.finish_round(position.play(move.move), rng), _later_move, deal_seed).result
            assert result
            scores, winners = result
            move.twelfths.append(12 * (seat in winners) // len(winners))
            move.margins.append(scores[seat - 1] - max(scores[: seat - 1] + scores[seat:]))
    return entry


@click.command(help=__doc__)
@click.option("--positions", type=click.IntRange(1), default=1500, show_default=True)
@click.option("--games", type=click.IntRange(2), default=48, show_default=True, help="For each move, in all.")
@click.option("--file", type=click.Path(dir_okay=False, path_type=Path), default=FILE)
@worker_options
def main(positions: int, games: int, file: Path, jobs: int, scheduler: str | None) -> None:
    entries = {entry.number: entry for entry in load(file)} if file.exists() else {}
    due = [entries.get(number, number) for number in range(positions)]
    due = [each for each in due if isinstance(each, int) or len(each.moves[0].margins) < games]
    labelled = ordered_map(partial(played_out, games), due, Processes(jobs, scheduler))
    with closing(labelled), bar("Positions", len(due)) as advance:
        for count, (_, entry) in enumerate(labelled, 1):
            entries[entry.number] = entry
            if count % SAVE_EVERY == 0 or count == len(due):
                save(list(entries.values()), file)
            advance(1)


if __name__ == "__main__":
    main()
