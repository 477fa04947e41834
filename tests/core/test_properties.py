"""What holds for every position of every kind of game, and for any input at all."""

import pickle
import re
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from azul_core import AzulError, Game, Move, Position

GAMES = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 2**32),
        "players": st.integers(2, 4),
        "variant": st.sampled_from(["standard", "gray"]),
        "tiebreak": st.sampled_from(["rows", "none"]),
        "factory_count": st.none() | st.integers(1, 9),
    }
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 21) | st.floats() | st.text("BYRKWx. 1\x1b", max_size=8),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(["B", "score", "deal", "?"]), inner),
    max_leaves=6,
)
EVERY_MOVE = [Move.parse(s + c + d) for s in "123456789C" for c in "BYRKW" for d in "12345F"]
EVERY_MOVE += [Move.parse(f"{line}@{column}") for line in "12345" for column in "12345"]


def tile_counts(position):
    boards = ["".join([*board.lines, *board.wall, board.floor]) for board in position.boards]
    loose = "".join([*position.factories, position.center, *boards]).replace(".", "")
    return Counter(loose) + Counter(position.bag) + Counter(position.lid)


def places(value):
    """Each container inside a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@settings(max_examples=20)
@given(GAMES)
def test_there_are_always_twenty_tiles_of_each_colour(random_game, options):
    for position in random_game(**options).positions():
        assert tile_counts(position) == dict.fromkeys("BYRKW", 20)


@settings(max_examples=20)
@given(GAMES)
def test_positions_and_games_round_trip(random_game, options):
    game = random_game(**options)
    for position in game.positions():
        assert Position.from_dict(position.to_dict()) == position
    for position in game.positions()[::-11]:
        copies = Position.parse(position.to_json()), Position.parse(position.to_line())
        assert {position, *copies, pickle.loads(pickle.dumps(position))} == {position}
        assert re.fullmatch(r"\w[\w.-]*", position.to_line(), re.ASCII)
    assert Game.parse(game.to_json()) == Game.parse(game.to_text()) == game


@settings(max_examples=10)
@given(GAMES)
def test_play_accepts_just_the_legal_moves(random_game, options):
    for position in random_game(**options).positions()[::-29]:
        accepted = []
        for move in EVERY_MOVE:
            with suppress(AzulError):
                position.play(move)
                accepted.append(move)
        assert accepted == position.legal_moves()


@given(GAMES)
def test_last_round_is_never_wrong(random_game, options):
    game = random_game(**options)
    for position in game.positions()[: -1 if game.cut else None]:
        assert position.last_round in (None, position.round == game.final.round and not game.cut)


@settings(max_examples=20)
@given(GAMES)
def test_a_tally_adds_up_and_the_round_s_end_bears_it_out(random_game, options):
    game = random_game(**options)
    for position, step, after in zip(game.positions(), game.steps, game.positions()[1:], strict=False):
        if after.phase in ("deal", "over"):
            untiled = position._play_untiled(step)
            if position.variant == "standard":
                assert untiled.projected() == after.scores
            tally = untiled.tally(1)
            before_bonus = max(0, untiled.scores[0] + sum(p.points for p in tally.placements) - tally.floor)
            assert tally.score == before_bonus + tally.ends_game * tally.bonus


@settings(max_examples=150)
@given(st.integers(0, 7), st.integers(0, 999), JUNK)
@pytest.mark.filterwarnings("ignore::azul_core.AzulWarning")
def test_a_damaged_position_is_refused_or_else_plays_soundly(random_game, seed, place, junk):
    game = random_game(seed, variant=["standard", "gray"][seed % 2])
    fields = game.positions()[place % len(game.steps)].to_dict()
    del fields["bag"]
    container, key = list(places(fields))[place % len(list(places(fields)))]
    container[key] = junk
    try:
        position = Position.from_dict(fields)
    except AzulError as error:
        assert error.field.startswith("/") and error.message.isprintable()
        return
    for after in [position, *map(position.play, position.legal_moves()[::5])]:
        assert tile_counts(after) == dict.fromkeys("BYRKW", 20)
        assert Position.from_dict(after.to_dict()) == after
