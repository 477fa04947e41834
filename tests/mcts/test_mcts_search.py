"""Limits, repeatability, threads and memory."""

import os
import signal
import subprocess
import sys

import pytest

from azul_core import Position
from azul_core.machine.vector_paths import available_paths
from azul_search import Engine, Interrupted, Limits, Stop
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.mcts import Mcts
from azul_search.mcts.tuning import BY_VALUE, IN_A_LAST_ROUND, LAST_ROW_TILES, by_longest_row
from azul_search.request import SearchRequest

ENGINES = {kind: Engine(evaluation=kind) for kind in ("network", "handmade", "playout")}
HANDMADE = ENGINES["handmade"]
OPENING = Position.new(3, seed=1)
each_engine = pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)


def search(engine, position, nodes, **options):
    return engine.hint(position, Limits(nodes=nodes), algorithm="mcts", **options)


@each_engine
@pytest.mark.parametrize("variant", ["standard", "gray"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_line_is_legal_and_every_value_in_range(engine, players, variant, random_game):
    positions = list(random_game(players, players=players, variant=variant).positions())
    for position in [position for position in positions if position.legal_moves()][::7]:
        for candidate in search(engine, position, 60, top=3).moves:
            assert candidate.pv[0] == candidate.move
            end = position
            for move in candidate.pv:
                end = end.play(move)
            assert candidate.win == candidate.wins[position.to_move - 1]
            assert len(candidate.wins) == players and min(candidate.wins) >= 0
            assert sum(candidate.wins) == pytest.approx(1, abs=1e-4)


@each_engine
@pytest.mark.parametrize("threads", [1, 3])
def test_nodes_are_playouts_and_the_visits_add_up_to_them(engine, threads):
    hint = search(engine, OPENING, 700, top=256, threads=threads)
    assert hint.nodes == sum(candidate.visits for candidate in hint.moves) == 700


@pytest.mark.parametrize(("depth", "nodes"), [(1, 1), (2, 4), (5, 256)])
def test_a_depth_is_a_number_of_playouts(depth, nodes):
    hint = HANDMADE.hint(OPENING, Limits(depth=depth))
    assert (hint.depth, hint.nodes, hint.moves) == (depth, nodes, search(HANDMADE, OPENING, nodes).moves)


@pytest.mark.parametrize("limits", [Limits(nodes=1), Limits(nodes=0), Limits(depth=0), Limits(time_ms=0)])
def test_the_smallest_search_takes_the_best_value_one_move_ahead(limits):
    wins = {move: HANDMADE.evaluate(OPENING.play(move)).wins[0] for move in OPENING.legal_moves()}
    hint = HANDMADE.hint(OPENING, limits)
    assert hint.moves[0].win == wins[hint.best] == max(wins.values())


def test_identical_factories_are_listed_once():
    position = Position.from_dict({"factories": ["RRRR", "RRRR"], "center": "RRRR", "players": [{}, {}, {}]})
    listed = sorted(str(candidate.move) for candidate in search(HANDMADE, position, 50, top=256).moves)
    assert listed == [source + "R" + line for source in "1C" for line in "12345F"]
    chosen = search(HANDMADE, position, 50, top=9, only=["2R4", "1R4", "CR4", "1RF"]).moves
    assert sorted(str(candidate.move) for candidate in chosen) == ["1RF", "2R4", "CR4"]


def test_each_of_the_top_moves_gets_a_share_of_the_search():
    assert min(candidate.visits for candidate in search(HANDMADE, OPENING, 1000, top=4).moves) >= 25


@each_engine
def test_a_search_repeats_whatever_came_before(engine, case):
    position = case(center="RRB")
    first = search(engine, position, 900, top=3, seed=5)
    search(engine, OPENING, 300, threads=2)
    assert search(engine, position, 900, top=3, seed=5).moves == first.moves
    assert search(engine, position, 900, top=3, seed=6).moves != first.moves  # other deals are sampled


def test_every_vector_path_gives_the_same_values():
    script = (
        "from azul_core import Position; from azul_search import Engine, Limits\n"
        "table = {'factories': ['', '', 'BRRK'], 'center': 'YY', 'players': [{}, {}, {}]}\n"
        "for kind in ('network', 'handmade', 'playout'):\n"
        "    print(Engine(evaluation=kind).hint(Position.from_dict(table), Limits(nodes=3000), top=3).moves)"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "AZUL_VECTOR_PATH": path})
        for path in [*available_paths(), ""]
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("threads", [1, 2])
def test_a_stop_ends_an_endless_search_with_its_best_so_far(threads):
    stop, reports = Stop(), []

    def progress(hint):
        reports.append(hint.nodes)
        if len(reports) == 3:
            stop.set()

    hint = HANDMADE.hint(OPENING, Limits(infinite=True), threads=threads, stop=stop, progress=progress, progress_ms=2)
    assert reports == sorted(reports) and hint.nodes >= reports[2] and hint.best in OPENING.legal_moves()


def test_ctrl_c_carries_the_best_so_far():
    with pytest.raises(Interrupted) as caught:
        HANDMADE.hint(OPENING, Limits(infinite=True), progress=lambda _: signal.raise_signal(signal.SIGINT))
    assert caught.value.hint.best in OPENING.legal_moves()


def in_one_megabyte(position, nodes, threads):
    mcts = Mcts(1, Evaluators(), "handmade", (("mcts.solving_factor", 0), ("mcts.solved_takes", 0)))
    hint = mcts.search(SearchRequest(position, Clock(), top=256, nodes=nodes, threads=threads))
    assert mcts._tree.recyclings >= 2
    return hint


@pytest.mark.parametrize("threads", [1, 3])
def test_a_full_tree_is_recycled_and_the_search_goes_on(threads, case):
    hint = in_one_megabyte(case(factories=["BBRK", "YYWK", "RRWB", "", ""]), 12_000, threads)
    assert hint.nodes == sum(candidate.visits for candidate in hint.moves) == 12_000


@pytest.mark.parametrize("threads", [1, 2])
def test_a_proof_too_large_for_the_tree_is_still_found(case, threads):
    first, second = {"wall": ["BYRK."], "lines": ["W", "", "", "R"]}, {"score": 6, "lines": ["", "", "Y", "", "K"]}
    position = case(first, second, factories=["BBRR", ""], center="YYWK")
    hint = in_one_megabyte(position, 10**6, threads)
    truth = HANDMADE.hint(position, Limits(infinite=True), top=256, algorithm="alphabeta")
    assert hint.exact and truth.exact
    assert {each.move: each.margin for each in hint.moves} == {each.move: each.margin for each in truth.moves}


def test_the_constants_go_from_the_first_set_to_the_last_as_the_walls_fill():
    sets = [by_longest_row(tiles) for tiles in range(LAST_ROW_TILES + 1)]
    assert (sets[0], sets[-1]) == (BY_VALUE, IN_A_LAST_ROUND)
    assert sets[2].exploration ** 2 == pytest.approx(sets[0].exploration * sets[4].exploration, rel=0.001)
