import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from azul_core import AzulError, Position, WrongPhase
from azul_search import Engine, Interrupted, Limits, Stop, hint
from azul_search.alphabeta.transposition import TranspositionTable

ENGINE = Engine(hash_mb=4)
OPENING = Position.new(seed=1)
SMALL_LIMITS = [
    Limits(nodes=0),
    Limits(nodes=1),
    Limits(time_ms=0),
    Limits(depth=0),
    Limits(depth=3),
    Limits(nodes=300),
]


@given(
    st.integers(0, 10**6),
    st.integers(2, 4),
    st.sampled_from(["standard", "gray"]),
    st.integers(1, 9),
    st.sampled_from(SMALL_LIMITS),
    st.data(),
)
def test_a_hint_and_its_lines_are_legal(random_game, seed, players, variant, factories, limits, data):
    game = random_game(seed, players=players, variant=variant, factory_count=factories)
    position = data.draw(st.sampled_from([each for each in game.positions() if each.legal_moves()]))
    found = ENGINE.hint(position, limits, top=3)
    assert found.best == found.moves[0].move
    assert len({each.move for each in found.moves}) == len(found.moves)
    for candidate in found.moves:
        assert candidate.pv[0] == candidate.move
        assert candidate.win == candidate.wins[found.seat - 1]
        assert sum(candidate.wins) == pytest.approx(1, abs=0.01)
        after = position
        for move in candidate.pv:
            assert move in after.legal_moves()
            after = after.play(move)


@pytest.mark.parametrize("limits", [Limits(nodes=3000), Limits(nodes=150_000), Limits(depth=5)])
def test_what_came_before_changes_nothing(midgame, limits):
    first = Engine().hint(midgame, limits, top=2)
    used = Engine()
    for seed in range(3):
        used.hint(Position.new(seed=seed), Limits(nodes=20_000))
    used.hint(midgame, Limits(nodes=50_000))
    again = used.hint(midgame, limits, top=2)
    assert (again.moves, again.nodes, again.depth) == (first.moves, first.nodes, first.depth)


def test_the_table_is_empty_again_when_its_generations_wrap():
    table = TranspositionTable(1)
    table.renew(100)
    table._store(7, 123, 45)
    for _ in range(4095):
        table.renew(100)
        assert table._probe(7) is None


def test_a_torn_entry_reads_as_a_miss():
    key, other = 0x1234_5678_9ABC_DEF0, 0x1234_5678_0000_0001  # one bucket, two positions
    table = TranspositionTable(1)
    table.renew(100)
    for second in (key, other):
        table._store(key, 1000, 17)
        first_words = table._word(key, 0), table._word(key, 1)
        table._store(second, -2000, 33)
        second_words = table._word(key, 0), table._word(key, 1)
        assert table._probe(second) == (-2000, 33)
        for torn in [(first_words[0], second_words[1]), (second_words[0], first_words[1])]:
            for index, word in enumerate(torn):
                table._word(key, index, word)
            assert table._probe(key) is None
            assert table._probe(other) is None


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
@pytest.mark.parametrize("threads", [1, 2])
def test_stop_ends_an_infinite_search_with_its_best_so_far(algorithm, threads):
    stop, reports = Stop(), []

    def progress(report):
        reports.append(report)
        if len(reports) == 3:
            stop.set()

    options = {"algorithm": algorithm, "threads": threads, "stop": stop, "progress": progress, "progress_ms": 2}
    found = ENGINE.hint(OPENING, Limits(infinite=True), **options)
    assert found.best in OPENING.legal_moves()
    assert found.nodes >= reports[2].nodes >= reports[0].nodes > 0


def test_an_infinite_search_waits_for_its_stop_when_the_round_is_searched_out(case):
    stop, reports = Stop(), []

    def progress(report):
        reports.append(report)
        stop.set()

    ENGINE.hint(case(center="B"), Limits(infinite=True), stop=stop, progress=progress, progress_ms=20)
    assert reports


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_ctrl_c_carries_the_best_so_far(algorithm):
    with pytest.raises(Interrupted) as caught:
        ENGINE.hint(
            OPENING,
            Limits(infinite=True),
            algorithm=algorithm,
            progress=lambda _: signal.raise_signal(signal.SIGINT),
            progress_ms=5,
        )
    assert caught.value.hint.best in OPENING.legal_moves()


def test_moves_from_identical_factories_are_listed_once():
    position = Position.from_dict({"factories": ["BBBB", "BBBB", "RRRR"], "players": [{}, {}]})
    assert len(hint(position, depth=2, top=99).moves) == 12
    assert [str(each.move) for each in hint(position, depth=2, top=9, only=["2B4", "1B4"]).moves] == ["2B4"]


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"time_ms": float("nan")}, "/time_ms"),
        ({"nodes": -1}, "/nodes"),
        ({"nodes": 10**5000}, "/nodes"),
        ({"depth": True}, "/depth"),
        ({"top": 0}, "/top"),
        ({"threads": 65}, "/threads"),
        ({"seed": 2**64}, "/seed"),
        ({"algorithm": "minimax"}, "/algorithm"),
        ({"only": []}, "/only"),
        ({"only": ["CB1"]}, "/only/0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_argument_is_named(options, field):
    with pytest.raises(AzulError) as caught:
        hint(OPENING, **options)
    assert caught.value.field == field


def test_a_position_and_a_move_may_be_given_in_any_form():
    move = OPENING.legal_moves()[3]
    assert ENGINE.hint(OPENING.to_line(), Limits(depth=1), only=move).best == move
    assert ENGINE.evaluate(OPENING.to_dict()) == ENGINE.evaluate(OPENING)
    with pytest.raises(AzulError, match="must be a Limits"):
        ENGINE.hint(OPENING, 100)


def test_no_hint_before_the_deal(case):
    with pytest.raises(WrongPhase, match="dealt"):
        hint(case(center="B").play("CB1"))
