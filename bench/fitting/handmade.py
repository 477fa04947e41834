"""Fits the hand-made evaluation's win chance to game results.

    python -m bench.fitting.handmade --games 1000

It prints the log-odds that a point of margin is worth, by the longest wall row once the full lines are tiled. These
are the numbers of handmade_sharpness() in handmade.pxd.
"""

import argparse
from collections import defaultdict

import numpy as np

from azul_core import Position
from azul_search import Engine, Limits
from azul_search.play.games import play_game


def longest_row(position: Position) -> int:
    return max(
        5 - row.count(".") + (len(line) > number)
        for board in position.boards
        for number, (row, line) in enumerate(zip(board.wall, board.lines, strict=True))
    )


def play(engine: Engine, players: int, seed: int) -> tuple[list[Position], list[float]]:
    """A game's positions, and each seat's share of the win."""
    limits = Limits(nodes=500 if players == 2 else 8)
    game = play_game(Position.new(players, seed=seed), lambda position: engine.hint(position, limits).best, seed)
    assert game.result
    return list(game.positions()[:-1]), [game.result.share_of(seat + 1) for seat in range(players)]


def likeliest_sharpness(margins: np.ndarray, shares: np.ndarray) -> float:
    if margins.shape[1] == 2:
        margins = margins / 2  # a duel's log-odds are one margin's, not the difference of both

    def likelihood(sharpness: float) -> float:
        log_odds = sharpness * margins
        return (shares * (log_odds - np.logaddexp.reduce(log_odds, axis=1, keepdims=True))).sum()

    return max(np.arange(0.01, 1, 0.005), key=likelihood)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=1000, help="for each number of players")
    games, engine = parser.parse_args().games, Engine(evaluation="handmade")
    for title, counts in (("2 players", [2]), ("3 and 4 players", [3, 4])):
        rows = defaultdict(list)
        for players in counts:
            absent = max(counts) - players  # a seat that is far behind and never wins
            for seed in range(games):
                positions, shares = play(engine, players, seed)
                for position in positions:
                    margins = [*engine.evaluate(position).margins, *[-1e4] * absent]
                    rows[longest_row(position)].append([margins, shares + [0] * absent])
        fits = {row: likeliest_sharpness(*np.array(rows[row]).swapaxes(0, 1)) for row in sorted(rows)}
        print(f"{title}: " + ", ".join(f"{row}: {sharpness:.3f}" for row, sharpness in fits.items()))


if __name__ == "__main__":
    main()
