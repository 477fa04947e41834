"""Fixtures that every area's tests share."""

import random
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from local_cluster import cluster, wait_until  # noqa: F401

from azul_core import Position
from azul_search import evaluation
from azul_search.evaluation.netfile import read_network
from azul_search.play.games import play_game

ROOT = Path(__file__).parent.parent

# A shell's background job ignores Ctrl-C, and so would every process that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "tests" / "fixtures"


@pytest.fixture(scope="session")
def midgame(examples):
    return Position.from_json((examples / "midgame.json").read_text())


@pytest.fixture(scope="session")
def case():
    """case(board, other, **fields): 2 players, empty factories, seat 1 to move, and seat 2 holds the marker.

    `board` and `other` are seat 1's and seat 2's. Their `lines` and `wall` may stop after the last row in use.
    """

    def padded(board):
        rows = {name: [*board[name], *[None] * 5][:5] for name in ("lines", "wall") if name in board}
        return {**board, **rows}

    def build(board=None, other=None, **fields):
        boards = [padded(board or {}), padded(other or {})]
        return Position.from_dict({"factories": [""] * 5, "marker": 2, "players": boards, **fields})

    return build


@pytest.fixture(scope="session")
def random_game():
    """random_game(seed, **options of Position.new): random legal moves, to the end or cut at the round limit."""

    def play(seed, **options):
        dice = random.Random(seed)
        return play_game(Position.new(seed=seed, **options), lambda position: dice.choice(position.legal_moves()), seed)

    return play


@pytest.fixture
def shipped():
    folder = Path(evaluation.__file__).parent / "networks"
    return lambda variant, players: read_network(folder / evaluation.shipped_name(variant, players))
