"""Why one move beats another, and where that is told."""

import pytest
from click.testing import CliRunner

from azul_core import AzulError, Game, Position
from azul_search import Engine, Limits, Stop, compare
from azul_search.cli.group import azul
from azul_search.comparison import why_better
from azul_search.protocol.answer import answer
from azul_search.reasons.differences import _Choice
from azul_search.reasons.figures import Figure, Gap
from azul_search.reasons.names import named
from azul_search.reasons.sentences import NOTHING_CLEAR, sentence
from azul_search.review import Deck, Review, add_mistakes, review, try_drill
from azul_search.review.page import render_page
from azul_search.review.players import with_names

ENGINE = Engine(hash_mb=4)
# The last take of the game: 3 white tiles finish column 2 from line 3, or fall to the floor.
COLUMN = {"score": 20, "lines": ["W"], "wall": ["BYRK.", ".B...", ".....", ".K...", ".R..."]}


@pytest.fixture
def last_take(case):
    return case(COLUMN, {"score": 35}, center="WWW")


def test_the_figures_of_a_last_take_can_be_counted_by_eye(last_take):
    found = compare(last_take, "CWF", "CW3", names=["Ada", "Bo"], effort=0.5, engine=ENGINE)
    assert (str(found.better), str(found.worse), found.kind) == ("CW3", "CWF", "open_line")
    assert found.sentences == (
        "Ada would score 10 points on the wall this round, instead of 5: Ada's line 3 gets filled.",
        "Ada would finish column 2 in 100% of games, instead of 0% (a bonus of 7 points).",
        "Ada would lose no points on the floor this round, instead of 4.",
    )
    assert (found.better_reached[0].wall[2][1], found.worse_reached[0].wall[2][1]) == (1, 0)


def test_a_total_with_no_cause_follows_what_is_concrete_and_the_price_is_named():
    means = {
        Figure("tiles", 1): (30, 24),
        Figure("colour", 1, 4): (0.38, 0.05),
        Figure("colours", 1): (0.4, 0.1),
        Figure("tiles_now", 2): (2, 4),
        Figure("line", 2, 3): (0, 1),
        Figure("column", 1, 2): (0.17, 0.95),
        Figure("columns", 1): (0.5, 1),
    }
    found = _Choice(1, {figure: Gap(*pair, 0.01) for figure, pair in means.items()}, [50, 50]).differences()
    assert named(map(sentence, found), ["You", "Bo"]) == (
        "You would get all five black tiles onto the wall in 38% of games, instead of 5% (a bonus of 10 points).",
        "Bo would score 2 points on the wall this round, instead of 4: Bo's line 3 does not get filled.",
        "You would score 6 more points on the wall in later rounds.",
        "The price: you would finish column 2 in only 17% of games, instead of 95% (a bonus of 7 points).",
    )


def test_nothing_is_said_for_a_move_that_nothing_speaks_for(last_take):
    floor, line = (move for text in ("CWF", "CW3") for move in last_take.legal_moves() if str(move) == text)
    found = why_better(ENGINE, last_take, floor, line, 0.5)
    assert (found.sentences, found.differences, found.kind) == ((NOTHING_CLEAR,), (), None)


@pytest.mark.parametrize(("players", "variant"), [(2, "standard"), (3, "gray")])
def test_it_repeats_by_its_seed_and_a_move_does_not_differ_from_itself(players, variant):
    position = Position.new(players, variant=variant, seed=3)
    move = position.legal_moves()[0]
    one, again, other = (compare(position, move, effort=0.02, seed=seed, engine=ENGINE) for seed in (1, 1, 2))
    assert one == again != other
    same = why_better(ENGINE, position, move, move, 0.02)
    assert (same.differences, same.better_reached) == ((), same.worse_reached)


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"move": "9B1"}, "/move"),
        ({"other": "CWF"}, "/other"),
        ({"names": ["A"]}, "/names"),
        ({"effort": -1}, "/effort"),
    ],
)
def test_a_bad_argument_is_named(last_take, options, field):
    with pytest.raises(AzulError) as caught:
        compare(last_take, **{"move": "CWF"} | options)
    assert caught.value.field == field


def test_a_stopped_comparison_states_nothing(midgame):
    (stop := Stop()).set()
    found = compare(midgame, "1K1", stop=stop, engine=ENGINE)
    assert (found.games, found.differences) == (0, ())


def test_a_name_may_be_one_of_the_games_words():
    told = named(["Denies player 2 the red to complete line 3 this round", "Player 1 would lose"], ["line", "red"])
    assert named(told, ["You", "You"], ["line", "red"]) == (
        "Denies you the red to complete line 3 this round",
        "You would lose",
    )


def test_every_name_in_a_sentence_follows_a_renaming():
    usual = (
        "Ends the round with 1 point, against 4 for player 1, 3 for player 2 and 0 for player 3",
        "The price: player 1 would lose 2 points: player 1's line 5 gets stuck with too few tiles.",
    )
    told = named(usual, ["You", "Bo", "Cy"])
    assert told == (
        "Ends the round with 1 point, against 4 for you, 3 for Bo and 0 for Cy",
        "The price: you would lose 2 points: your line 5 gets stuck with too few tiles.",
    )
    assert named(told, ["Player 1", "Player 2", "Player 3"], ["You", "Bo", "Cy"]) == usual


def test_a_reviews_page_says_the_expected_reply(case):
    game = Game(case(COLUMN, {"score": 35}, center="WWWK"), ["CWF"], names=["Ada", "<Bo>"])
    page = render_page(game, review(game, nodes=500, engine=ENGINE))
    assert "Then &lt;Bo&gt; can take 1 black from the center to line 1." in page


def test_a_proved_tie_has_no_better_move(case):
    line = case({"score": 20, "lines": ["W"], "wall": ["BYRK."]}, {"score": 9}, center="K").to_line()
    printed = CliRunner().invoke(azul, ["hint", line, "--only", "CK5", "--nodes", "500"]).stdout
    assert "Best " in printed and "Yours, best" in printed and "rather than" not in printed


def test_a_review_leads_with_it_and_its_drill_says_where_it_is_from(last_take):
    game = Game(last_take, ["CWF"], names=["<Ada>", "Bo"])
    found = review(game, Limits(nodes=20_000), engine=ENGINE)
    (move,) = found.moves
    assert (found.turning_points, [each.accuracy for each in found.players]) == ((0,), [0.001, None])
    assert move.comparison.sentences[0].startswith("<Ada> would score 10")
    assert Review.from_dict(found.to_dict()) == found
    assert with_names(found, ["Cy", "Bo"]).moves[0].comparison.sentences[0].startswith("Cy would")
    assert "&lt;Ada&gt; would score 10" in render_page(game, found).partition("Turning points")[2]

    deck = add_mistakes(Deck(), [found], "<Ada>", ["monday.json"])
    assert deck.drills[0].origin == "<Ada> v Bo (monday.json), round 1"
    for tried, opening in ("CW3", "Solved!"), ("CW5", "Missed (filling lines)"):
        attempt = try_drill(deck, move.position, tried, 0, Limits(nodes=20_000), engine=ENGINE)
        assert attempt.text.startswith(opening)
        assert attempt.comparison.sentences[0].startswith("You would score 10")


def test_the_only_good_move_gets_credit(case):
    position = case(COLUMN, {"score": 35}, center="WWWK")
    found, missed = (review(Game(position, [move]), Limits(nodes=2_000)).moves[0] for move in ("CW3", "CW4"))
    assert (found.only_good, found.accuracy, missed.only_good) == (True, 1, False)


def test_the_terminal_and_the_protocol_say_why_not(last_take):
    line = last_take.to_line()
    printed = CliRunner().invoke(azul, ["hint", line, "--only", "CWF", "--nodes", "30000"]).stdout
    assert "With CW3 rather than CWF:" in printed
    assert "You would finish column 2" in printed
    request = {"op": "compare", "position": line, "move": "CWF", "effort": 0.5}
    reply = answer(request, ENGINE)
    assert reply.sentences == compare(last_take, "CWF", effort=0.5).sentences


def test_two_games_show_no_clear_difference_in_later_rounds():
    start = Position.new(seed=1)
    found = [compare(start, start.legal_moves()[-1], effort=0.003, seed=seed, engine=ENGINE) for seed in range(30)]
    assert {each.games for each in found} == {2}
    assert not {"column", "columns", "colour"} & {
        difference.figure for each in found for difference in each.differences
    }
