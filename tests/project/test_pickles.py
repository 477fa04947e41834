"""Objects of every public kind, as each release pickled them."""

import pickle

import pytest

import azul_core
import azul_search
from azul_core import Game, Move, Position
from azul_core.batch import Actions, Phase
from azul_search import Engine, Limits, lab
from azul_search.batch import evaluate_batch, hint_batch
from azul_search.review import review

OPENING = Position.new(seed=1)


@pytest.fixture(scope="module")
def stored(fixtures):
    return pickle.loads((fixtures / "objects-1.pickle").read_bytes())


def test_the_game_opens(stored, fixtures):
    game = Game.load(fixtures / "game-1.json")
    assert (stored["position"], stored["move"], stored["game"]) == (OPENING, Move.parse("3R4"), game)
    assert (stored["deal"].factories, stored["board"]) == (OPENING.factories, OPENING.boards[0])
    assert (stored["result"], stored["tally"]) == (game.result, OPENING.play("1K4").tally(1))
    assert [error.code for error in stored["errors"]] == [
        "illegal_move",
        "invalid_position",
        "wrong_phase",
        "bad_request",
    ]


def test_a_batch_goes_on_as_it_would_have(stored):
    assert stored["batch"].random_actions().tolist() == stored["next_actions"]
    assert (len(stored["actions"]), stored["phase"]) == (len(Actions()), Phase.DEAL)
    batch = stored["batch"]
    batch.step(stored["next_actions"])
    batch.deal()
    while not batch.results().done.all():
        batch.step(batch.random_actions())
        batch.deal()
    assert batch.results().scores.tolist() == [[0, 2], [4, 2]]
    batch.reset()
    assert batch[0] != batch[1]


def test_answers_open(stored):
    found = stored["hint"]
    assert (str(found.best), len(found.moves), stored["interrupted"].hint) == ("1K4", 2, found)
    assert found.moves[0].win == pytest.approx(0.56257, abs=1e-5)
    assert stored["mcts_hint"].moves[0].visits > 0
    assert (stored["evaluation"].projected, stored["limits"]) == ((0, 0), Limits(nodes=5))
    assert len(stored["review"].to_dict()["moves"]) == 2
    assert (stored["report"].games, stored["report"].sprt.verdict) == (2, "open")


def test_an_engine_keeps_its_settings(stored):
    assert stored["engine"].evaluate(OPENING) == Engine(evaluation="handmade").evaluate(OPENING)
    assert stored["engine"].hint(OPENING, Limits(nodes=500)).best in OPENING.legal_moves()


def test_functions_are_found(stored):
    core, search = [azul_core.perft, azul_core.vector_path], [azul_search.hint, azul_search.explain, review]
    assert stored["functions"] == [
        *core,
        *search,
        lab.match,
        lab.selfplay,
        lab.train,
        lab.read_selfplay,
        Position.parse,
    ]


def test_the_second_release_s_objects_open(fixtures):
    stored = pickle.loads((fixtures / "objects-2.pickle").read_bytes())
    assert stored["engine"].hint(OPENING, Limits(nodes=5)).algorithm == "mcts"  # it evaluates by playouts
    assert (stored["rollout"].algorithm, stored["limits"]) == ("rollout", Limits(clock_ms=5, increment_ms=1))
    assert (stored["hints"].wins.shape, stored["values"].margins.shape) == ((1, 2), (1, 2))
    assert stored["deck"].drills[0].position == OPENING.to_line()
    assert stored["functions"] == [azul_core.vector_path, hint_batch, evaluate_batch]


def test_an_engine_that_has_searched_is_pickled_without_its_memory():
    engine = Engine(hash_mb=1).with_constants({"mcts.exploration": 0.5})
    found = engine.hint(OPENING, Limits(nodes=50), algorithm="mcts")
    assert pickle.loads(pickle.dumps(engine)).hint(OPENING, Limits(nodes=50), algorithm="mcts").moves == found.moves
