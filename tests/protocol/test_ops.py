"""Each op's reply, and the errors of a request's fields."""

import json

import pytest
from engine_client import ENGINE, LAST_MOVE, OPENING, ask, lines, stream, timeless
from msgspec import to_builtins

import azul_search
from azul_core import Position
from azul_search.protocol.answer import answer

TWINS = {"factories": ["BBRR", "BBRR", "KKKK"], "players": [{}, {}]}


def fault(reply):
    assert reply["ok"] is False
    return reply["error"]["code"], reply["error"]["field"]


def test_a_hint_is_the_apis_hint():
    position = Position.from_dict(OPENING)
    hint = ENGINE.hint(position, azul_search.Limits(depth=2), top=3)
    reply = ask(position=OPENING, depth=2, top=3, reasons=True)
    assert (reply["best"], reply["seat"], reply["depth"], reply["nodes"]) == (str(hint.best), 1, 2, hint.nodes)
    for entry, found in zip(reply["moves"], hint.moves, strict=True):
        assert (entry["move"], entry["win"], entry["margin"]) == (str(found.move), found.win, found.margin)
        assert entry["text"] == position.describe(found.move)
        assert entry["reasons"] == azul_search.explain(position, found)


def test_a_hint_plays_its_moves_first():
    after = ask("play", position=TWINS, moves=["3K4"])["position"]
    assert timeless([ask(position=TWINS, moves=["3 black 4"], depth=2)]) == timeless([ask(position=after, depth=2)])


def test_only_and_exclude_choose_the_moves():
    def listed(**fields):
        return {entry["move"] for entry in ask(position=TWINS, depth=1, top=100, **fields)["moves"]}

    everything = listed()
    assert len(everything) == 3 * 6
    assert listed(only=["3k4", "1RF"]) == {"3K4", "1RF"}
    assert listed(exclude=["3K4", "2B2"]) == everything - {"3K4", "1B2"}  # its twin goes with it


def test_mcts_counts_visits():
    reply = ask(position=OPENING, nodes=200, algorithm="mcts", top=2)
    assert reply["algorithm"] == "mcts"
    assert reply["moves"][0]["visits"] > 0


def test_the_last_move_gives_the_result():
    reply = ask("play", position=LAST_MOVE, moves=["CW1"])
    assert (reply["phase"], reply["result"]) == ("over", {"scores": [132, 99], "winners": [1]})


def test_a_deal_is_given_or_drawn():
    between = ask("play", position={"factories": ["B", ""], "players": [{}, {}]}, moves=["1B1"])["position"]
    assert ask("deal", position=between, factories=["rbbb", "KKKK"])["position"]["factories"] == ["BBBR", "KKKK"]
    assert ask("deal", position=between, seed=3)["position"] == Position.from_dict(between).deal(seed=3).to_dict()


def test_new_takes_every_setting():
    position = ask("new", players=3, variant="Grey", tiebreak="none", factory_count=5, seed=1)["position"]
    assert (len(position["players"]), len(position["factories"])) == (3, 5)
    assert (position["variant"], position["tiebreak"]) == ("gray", "none")


def test_evaluate_projects_the_scores():
    reply = ask("evaluate", position=LAST_MOVE)
    assert reply["projected"] == [125, 99]
    assert sum(reply["wins"]) == pytest.approx(1, abs=1e-3)


def test_a_review_has_an_entry_for_each_move():
    reply = ask("review", game={"start": LAST_MOVE, "steps": ["CWF"]}, nodes=500)
    assert [(entry["seat"], entry["move"]) for entry in reply["moves"]] == [(1, "CWF")]
    assert {"best", "win", "loss", "verdict"} <= reply["moves"][0].keys()


def test_every_form_of_a_position_gets_the_same_hint():
    line = ask("validate", position=LAST_MOVE)["line"]
    forms = lines({"position": LAST_MOVE}, LAST_MOVE, {"position": line}, line) + line.encode()
    assert [[entry["move"] for entry in reply["moves"]] for reply in stream(forms)] == [["CW1"]] * 5


def test_a_bare_position_may_carry_a_hints_fields():
    (reply,) = stream(lines({**OPENING, "id": "a", "depth": 1, "top": 2}))
    assert (reply["id"], reply["depth"], len(reply["moves"])) == ("a", 1, 2)


def test_loose_spellings_mean_the_same():
    loose = ask(" Hint", position=TWINS, depth="2", top=2.0, nodes=None, moves="3k4", algorithm="AlphaBeta", only=None)
    assert timeless([loose]) == timeless([ask(position=TWINS, depth=2, top=2, moves=["3K4"], algorithm="alphabeta")])


@pytest.mark.parametrize("name", ["time_ms", "nodes", "depth", "top", "threads", "seed", "progress_ms"])
def test_a_bad_number_is_refused_at_its_field(name):
    values = ["NaN", "-Infinity", "1e999", "-1", "1e30", "9" * 40, "true", "-0.5", '"many"', "[1]"]
    text = "".join(f'{{"id": 1, "position": {json.dumps(OPENING)}, "{name}": {value}}}\n' for value in values)
    replies = stream(text.encode())
    assert [(reply["id"], *fault(reply)) for reply in replies] == [(1, "bad_request", f"/{name}")] * len(values)


@pytest.mark.parametrize(
    ("value", "code", "field", "words"),
    [
        ({"position": OPENING, "time": 5}, "bad_request", "/time", "Did you mean 'time_ms'?"),
        ({"op": "legl"}, "bad_request", "/op", "Did you mean 'legal'?"),
        ({"op": 3}, "bad_request", "/op", "Known are: hint"),
        ({"op": "info", "a/b~": 1}, "bad_request", "/a~1b~0", "no field"),
        ({"op": "play", "position": OPENING}, "bad_request", "/moves", "needs"),
        ({}, "bad_request", "/position", "needs"),
        (7, "bad_request", "", "must be a JSON object"),
        ({"position": TWINS, "moves": ["3K4", 5]}, "bad_request", "/moves/1", "must be text"),
        ({"position": TWINS, "moves": ["3K4", "3K4"]}, "illegal_move", "/moves/1", ""),
        ({"position": TWINS, "only": ["3K4", "3B1"]}, "illegal_move", "/only/1", ""),
        ({"position": TWINS, "exclude": ["3B1"]}, "illegal_move", "/exclude/0", ""),
        ({"position": TWINS, "algorithm": "magic"}, "bad_request", "/algorithm", "mcts"),
        ({"position": {**TWINS, "center": "Q"}}, "invalid_position", "/position/center", "not a tile"),
        ({**TWINS, "center": "Q"}, "invalid_position", "/center", "not a tile"),
        ({"op": "new", "players": 5}, "bad_request", "/players", "4"),
        ({"op": "review", "game": {"start": TWINS, "steps": ["3B1"]}}, "illegal_move", "/game/steps/0", ""),
    ],
)
def test_an_error_names_its_field_and_cause(value, code, field, words):
    reply = to_builtins(answer(value, ENGINE))
    assert fault(reply) == (code, field)
    assert words in reply["error"]["message"]


def test_a_fault_of_the_engine_is_a_reply_too(capsys):
    def broken(positions):
        raise RuntimeError("no\x1b[2J")

    engine = azul_search.Engine(hash_mb=1, evaluation=broken)
    reply = to_builtins(answer({"id": 4, "position": OPENING, "nodes": 50}, engine))
    assert (reply["id"], fault(reply)) == (4, ("internal", ""))
    assert "\x1b" not in reply["error"]["message"]
    assert "RuntimeError" in capsys.readouterr().err


def test_a_hint_on_a_finished_game_is_one_error_and_the_stream_goes_on():
    over = ask("play", position=LAST_MOVE, moves=["CW1"])["position"]
    refusal, info = stream(lines({"position": over}, {"op": "info"}))
    assert fault(refusal) == ("wrong_phase", "/position")
    assert info["protocol"] == 1


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_a_leftover_stop_does_not_touch_the_next_search(algorithm):
    hint = {"id": 1, "position": OPENING, "nodes": 2000, "top": 3, "algorithm": algorithm}
    after_stops = stream(lines({"op": "stop"}, {"op": "stop", "target": 1}, hint))[2:]
    assert timeless(after_stops) == timeless(stream(lines(hint)))


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_a_search_cannot_see_the_next_deal(algorithm):
    position = {"factories": ["", "", "", "", ""], "center": "BBRK", "players": [{}, {}]}
    between = ask("play", position=position, moves=["CB2", "CR1", "CK1"])["position"]
    hint = {"position": position, "nodes": 2000, "seed": 5, "top": 3, "algorithm": algorithm}
    games = [stream(lines({"op": "deal", "position": between, "seed": seed}, hint)) for seed in (1, 2)]
    assert games[0][0]["position"]["factories"] != games[1][0]["position"]["factories"]
    assert timeless(games[0][1:]) == timeless(games[1][1:])


@pytest.mark.parametrize("op", ["legal", "validate", "evaluate", "deal"])
def test_every_op_on_a_position_plays_its_moves_first(op):
    moves, more = (["1R4", "2B4"], {"seed": 1}) if op == "deal" else (["1R4"], {})
    after = ask("play", position="RRRR-BBBB_0_0_0", moves=moves)["line"]
    reply = ask(op, position="RRRR-BBBB_0_0_0", moves=moves, **more)
    assert reply["ok"]
    assert reply == ask(op, position=after, **more)
    assert fault(ask(op, position="RRRR-BBBB_0_0_0", moves=["1B4"])) == ("illegal_move", "/moves/0")


def test_replies_keep_their_fields_in_order():
    reply = ask(position=OPENING, nodes=20, algorithm="mcts", reasons=True)
    released = ["id", "ok", "best", "moves", "seat", "exact", "round_solved", "algorithm", "depth", "nodes", "time_ms"]
    assert [name for name in reply if name in released] == released
    released = ["move", "text", "win", "margin", "wins", "pv", "visits", "reasons"]
    assert [name for name in reply["moves"][0] if name in released] == released
    assert not {"visits", "reasons"} & ask(position=OPENING, depth=1)["moves"][0].keys()
