"""Values and best moves for many positions in one call, held to single calls."""

import signal
import threading

import numpy as np
import pytest

from azul_core import AzulError, Position
from azul_core.batch import Actions, Batch
from azul_search import Engine, Limits, Stop
from azul_search.batch import evaluate_batch, hint_batch, hints, values

GAMES = [(players, variant) for players in (2, 3, 4) for variant in ("standard", "gray")]


def by_scores(positions):
    return [(np.array(p.scores) + 1) / (sum(p.scores) + p.player_count) for p in positions]


@pytest.fixture(scope="module", params=GAMES, ids=str)
def game(request, random_game):
    """Every position of a game: in all phases, and with moves that end it."""
    players, variant = request.param
    return random_game(2, players=players, variant=variant).positions()[-150:]


@pytest.fixture(autouse=True)
def few_rows_at_a_time(monkeypatch):
    monkeypatch.setattr(values, "ROWS_AT_A_TIME", 16)
    monkeypatch.setattr(hints, "ROWS_AT_A_TIME", 16)


def check_hints(found, positions, engine, limits, **options):
    first = positions[0]
    numbering = Actions(first.player_count, variant=first.variant)
    for position, action, best, wins, margin in zip(positions, *found, strict=True):
        if position.legal_moves():
            single = engine.hint(position, limits, **options).moves[0]
            assert (numbering.move(action), best) == (single.move, str(single.move))
            assert (tuple(wins), margin) == (single.wins, single.margin)
        else:
            assert (action, best) == (-1, "") and np.isnan([*wins, margin]).all()


@pytest.mark.parametrize("evaluation", ["network", "handmade", "playout", by_scores])
def test_values_equal_those_of_single_calls(game, evaluation):
    engine = Engine(evaluation=evaluation)
    singles = [engine.evaluate(position) for position in game]
    for given, threads in (game, 1), (Batch.from_positions(game), 3):
        found = evaluate_batch(given, engine=engine, threads=threads)
        assert found.wins.tolist() == [list(single.wins) for single in singles]
        assert found.margins.tolist() == [list(single.margins) for single in singles]


@pytest.mark.parametrize("evaluation", ["network", "handmade", "playout", by_scores])
def test_moves_at_depth_1_equal_those_of_single_calls(game, evaluation):
    engine, game = Engine(evaluation=evaluation, hash_mb=1), game[:: 7 if callable(evaluation) else 1]
    for algorithm, threads in ("auto", 1), ("mcts", 3):
        found = hint_batch(game, Limits(depth=1), engine=engine, algorithm=algorithm, threads=threads, seed=5)
        check_hints(found, game, engine, Limits(depth=1), algorithm=algorithm, seed=5)


def test_deeper_searches_equal_single_calls(game):
    engine, game = Engine(hash_mb=1), game[::10]
    found = hint_batch(Batch.from_positions(game), Limits(nodes=100), engine=engine, threads=2, seed=5)
    check_hints(found, game, engine, Limits(nodes=100), seed=5)


def test_a_batch_can_step_by_the_chosen_actions():
    batch = Batch(3, center="first", factory_count=7, seed=1)
    before, where = list(batch), np.array([True, False, True])
    found = hint_batch(batch, Limits(depth=1), where=where)
    batch.step(found.actions, where)
    assert list(batch) == [before[0].play(found.best[0]), before[1], before[2].play(found.best[2])]
    assert (hint_batch(batch, Limits(depth=1), where=[False] * 3).actions == -1).all()


def test_after_a_stop_nothing_is_begun():
    stop, batch = Stop(), Batch(40, seed=1)
    stop.set()
    assert np.isnan(evaluate_batch(batch, stop=stop).wins).all()
    assert (hint_batch(batch, Limits(depth=1), threads=2, stop=stop).actions == -1).all()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_stop_ends_the_running_searches_with_their_best_so_far(threads):
    stop, searching = Stop(), set()

    def stopping(positions):
        searching.add(threading.get_ident())
        if len(searching) == threads:
            stop.set()
        return by_scores(positions)

    engine = Engine(evaluation=stopping, hash_mb=1)
    found = hint_batch(Batch(4, seed=1), Limits(time_ms=600_000), engine=engine, threads=threads, stop=stop)
    assert (found.actions >= 0).tolist() == [index < threads for index in range(4)]


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_every_thread(threads):
    before = set(threading.enumerate())
    once = threading.Lock()

    def interrupting(positions):
        if once.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        return by_scores(positions)

    engine = Engine(evaluation=interrupting, hash_mb=1)
    with pytest.raises(KeyboardInterrupt):
        hint_batch(Batch(4, seed=1), Limits(time_ms=600_000), engine=engine, threads=threads)
    for thread in set(threading.enumerate()) - before:  # one that was just being started has not been waited for
        if thread.is_alive():
            thread.join(30)
            assert not thread.is_alive()


def test_an_error_in_a_thread_reaches_the_caller_and_leaves_the_stop_alone():
    stop = Stop()
    with pytest.raises(ZeroDivisionError):
        evaluate_batch(Batch(40), engine=Engine(evaluation=lambda _: 1 / 0), threads=2, stop=stop)
    assert not stop.is_set()


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: evaluate_batch([]), "/positions"),
        (lambda: evaluate_batch(Position.new()), "/positions"),
        (lambda: evaluate_batch([Position.new(), None]), "/positions/1"),
        (lambda: evaluate_batch([Position.new(2), Position.new(3)]), "/positions/1"),
        (lambda: evaluate_batch(Batch(1), threads=0), "/threads"),
        (lambda: evaluate_batch(Batch(1), engine="handmade"), "/engine"),
        (lambda: evaluate_batch(Batch(1), stop=True), "/stop"),
        (lambda: hint_batch(Batch(1), 1), "/limits"),
        (lambda: hint_batch(Batch(1), Limits(infinite=True)), "/limits"),
        (lambda: hint_batch(Batch(1), Limits(depth=1), where=[0]), "/where"),
        (lambda: hint_batch(Batch(1, 3), Limits(depth=1), algorithm="alphabeta"), "/algorithm"),
    ],
)
def test_a_wrong_argument_is_named(call, field):
    with pytest.raises(AzulError) as refusal:
        call()
    assert refusal.value.field == field
