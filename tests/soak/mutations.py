"""Seeded ways to damage bytes and JSON values, and the sound samples that they start from."""

import copy
import json
import random

from azul_core import Game, Position
from azul_search.play.games import play_game

ODD_VALUES = [
    *(None, True, False, 0, -1, 1, 2, 4, 5, 6, 9, 10, 20, 21, 127, 128, 255, 256, 999, 10_000, 65_536),
    *(2**31, 2**63, 2**64, -(2**63), 10**40, 0.5, -0.0, 1e308, float("nan"), float("inf")),
    *("", " ", "0", "7", "x", "center", "gray", "B" * 21, "BYRKW" * 20, "xxxxx", "1@1", "9W5", "CBF", "light blue"),
    *("\x00", "\x1b[2J", "\ud800", "\u202e", "é", "٣", "²", "ß", "İ", "😀", "9" * 5000),
    *([], {}, [[]], [None], [""] * 10, [{}] * 5, {"": None}, {"deal": []}, {"B": 20}),
]
ODD_BYTES = [
    *(bytes([byte]) for byte in b'{}[]",:\\ \t\r\n_-.@#0159BYRKWx\x00\x1b\x7f\xc3\xff'),
    b"\xef\xbb\xbf",
    b"[" * 50,
]


def sample_games(chance: random.Random) -> list[Game]:
    """Random games of every size on both walls."""
    games = []
    for players in 2, 2, 3, 4:
        for variant in "standard", "gray":
            factories = chance.choice([None, None, None, 1, 9])
            start = Position.new(players, variant=variant, factory_count=factories, seed=chance.getrandbits(32))
            game = play_game(start, lambda each: chance.choice(each.legal_moves()), lambda _: chance.getrandbits(32))
            games.append(Game(start, game.steps))
    return games


def damage_bytes(chance: random.Random, data: bytes) -> bytes:
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        at = chance.randrange(len(data) + 1)
        end = at + chance.choice([0, 1, 1, 1, 4, 30])
        source = chance.randrange(len(data) + 1)
        piece = chance.choice([b"", chance.randbytes(1), chance.choice(ODD_BYTES), data[source : source + end - at]])
        data = data[:at] if chance.random() < 0.05 else data[:at] + piece + data[end:]
    return data


def damage_value(chance: random.Random, value):
    """A copy with a few parts changed, mostly to something near, so that many copies pass validation."""
    root = [json.loads(json.dumps(value))]
    for _ in range(chance.choice([1, 1, 2, 4])):
        holder, key = root, 0
        while isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.95:
            holder = holder[key]
            key = chance.choice(list(holder)) if isinstance(holder, dict) else chance.randrange(len(holder))
        roll = chance.random()
        if roll < 0.1 and holder is not root:
            del holder[key]
        elif roll < 0.15 and isinstance(holder, list):
            holder.append(copy.deepcopy(holder[key]))
        elif roll < 0.4:
            holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        else:
            holder[key] = _near(chance, holder[key])
    return root[0]


def _near(chance: random.Random, value):
    if isinstance(value, str):
        at = chance.randrange(len(value) + 1)
        piece = chance.choice(["", *"BYRKW.x135", value[:1], chance.choice("BYRKW") * chance.randint(2, 8)])
        return chance.choice(
            [value[:at] + piece + value[at + 1 :], value[:at] + piece + value[at:], piece, value.lower()]
        )
    if isinstance(value, int):
        return chance.choice([value + 1, value - 1, value * 10, str(value)])
    if isinstance(value, list):
        return chance.choice([value[::-1], value[1:], [None] * len(value)])
    return value
