"""The schema says what the engine really takes and gives."""

import json

import pytest
from engine_client import LAST_MOVE, OPENING, lines, stream
from jsonschema import Draft202012Validator

from azul_core import Game, Position
from azul_search.protocol.requests import OPS
from azul_search.protocol.schema import schema

SCHEMA = json.loads(json.dumps(schema()))
BETWEEN_ROUNDS = {"factories": [""] * 5, "players": [{}, {}]}
GAME = Game.parse({"start": LAST_MOVE, "steps": ["CW1"]}).to_dict()
EXCHANGES = [
    ({"position": OPENING, "depth": 1, "reasons": True}, "HintReply"),
    ({"op": "hint", "position": Position.new(3, seed=1).to_line(), "nodes": 50, "top": 2}, "HintReply"),
    ({"op": "rollout", "position": "RRRR_0_0_0", "only": ["1R4"], "games": 1}, "HintReply"),
    ({"op": "compare", "position": "RRRR-B_0_0_0", "move": "1RF", "effort": 0.05}, "CompareReply"),
    ({"op": "evaluate", "position": OPENING}, "EvaluateReply"),
    ({"op": "legal", "position": OPENING}, "LegalReply"),
    ({"op": "play", "position": LAST_MOVE, "moves": ["CW1"]}, "PositionReply"),
    ({"op": "deal", "position": BETWEEN_ROUNDS, "seed": 1}, "PositionReply"),
    ({"op": "new", "players": 4, "variant": "gray"}, "PositionReply"),
    ({"op": "validate", "position": OPENING}, "PositionReply"),
    ({"op": "review", "game": GAME, "nodes": 50}, "Review"),
    ({"op": "info"}, "InfoReply"),
    ({"op": "stop", "target": 1}, "StopReply"),
    ({"op": "hint", "position": BETWEEN_ROUNDS}, "Failure"),
]


def validator(name):
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": SCHEMA["$defs"]})


def test_it_is_a_schema_and_every_op_is_tried_below():
    Draft202012Validator.check_schema(SCHEMA)
    assert {request.get("op", "hint") for request, _ in EXCHANGES} == set(OPS)


@pytest.mark.parametrize(("request_", "kind"), EXCHANGES, ids=[kind for _, kind in EXCHANGES])
def test_requests_and_replies_fit_it(request_, kind):
    (reply,) = stream(lines(request_))
    validator("Request").validate(request_)
    validator("Reply").validate(reply)
    validator(kind).validate(reply)
    assert reply.keys() <= {"id", "ok", *SCHEMA["$defs"][kind]["properties"]}


@pytest.mark.parametrize(
    "value",
    [{}, {"op": "play"}, {"position": OPENING, "top": 0}, {"op": "info", "x": 1}, {"position": {"players": []}}],
)
def test_it_refuses_a_bad_request(value):
    assert not Draft202012Validator(SCHEMA).is_valid(value)
