"""Feeds the engine damaged requests, positions, game records and network files.

    python tests/soak/fuzz.py --count 20000 --seed 1

Each must be used or refused with an AzulError: no other exception, crash or hang, and one reply to each request.
sanitize.sh runs this on a build that also catches bad memory accesses and undefined behaviour.
"""

import argparse
import codecs
import faulthandler
import json
import pickle
import random
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Container
from pathlib import Path

import msgspec
from mutations import damage_bytes, damage_value, sample_games

from azul_core import AzulError, AzulWarning, Game, Position
from azul_core.machine.files import decode
from azul_core.notation.position_files import read_positions
from azul_search import Engine, Limits, evaluation, explain
from azul_search.evaluation.netfile import read_network
from azul_search.review import review

BATCH = 10_000
SHARES = {"requests": 0.44, "positions": 0.44, "records": 0.11, "networks": 0.01}
HANG_SECONDS = 600  # for one kind's share of one batch


class Fuzzer:
    """Each `fuzz_` method tries `count` inputs, and returns how many of them were accepted."""

    def __init__(self, seed: str, folder: Path) -> None:
        self.chance = random.Random(seed)
        self.folder = folder
        self.games = sample_games(self.chance)
        self.positions = [position for game in self.games for position in game.positions()]
        self.engines = [Engine(hash_mb=1, evaluation=name) for name in ("network", "network", "handmade", "playout")]

    def fuzz_requests(self, count: int) -> int:
        """A numbered stop follows each request. It cuts long searches short, and shows whose replies are whose."""
        texts = [self.request_text() for _ in range(count)]
        marked = (b'{"op": "stop", "id": "mark %d"}\n%b\n' % pair for pair in enumerate([*texts, b""]))
        command = [sys.executable, "-m", "azul_search", "engine", "--hash", "1", "--jobs", self.chance.choice("12")]
        done = subprocess.run(command, input=b"".join(marked), stdout=subprocess.PIPE, timeout=HANG_SECONDS - 10)
        groups = []
        for reply in map(json.loads, done.stdout.splitlines()):
            if reply["id"] == f"mark {len(groups)}":
                groups.append([])
            elif not reply.get("partial"):
                groups[-1].append(reply)
        assert (done.returncode, len(groups)) == (0, count + 1), f"the engine ended near {texts[len(groups) - 1 :][:3]}"
        for text, replies in zip(texts, groups[:-1], strict=True):
            assert len(replies) in reply_counts(text), (text, replies)
            assert all(reply["ok"] or reply["error"]["code"] != "internal" for reply in replies), (text, replies)
        return sum(any(reply["ok"] for reply in replies) for replies in groups)

    def request_text(self) -> bytes:
        chance, request = self.chance, self.request()
        if chance.random() < 0.05:
            request = [request, self.request()]
        if chance.random() < 0.6:
            return json.dumps(damage_value(chance, request)).encode()
        return damage_bytes(chance, json.dumps(request, indent=1 if chance.random() < 0.1 else None).encode())

    def request(self) -> dict:
        chance, position = self.chance, self.chance.choice(self.positions)
        moves = [str(move) for move in chance.sample(position.legal_moves(), bool(position.legal_moves()))]
        given = {"id": chance.randrange(100), "position": chance.choice([position.to_dict, position.to_line])()}
        search = {"nodes": 20, "threads": 1, "seed": 3, "progress_ms": 50}
        game = chance.choice(self.games)
        return chance.choice(
            [
                {**given, **search, "moves": moves, "top": 3, "algorithm": "mcts", "reasons": True},
                {**given, "op": "hint", "depth": 1, "time_ms": 5, chance.choice(["only", "exclude"]): moves},
                {**position.to_dict(), "infinite": True},
                {**given, "op": chance.choice(["evaluate", "legal", "validate"])},
                {**given, "op": "play", "moves": moves},
                {**given, "op": "rollout", "time_ms": 5, "games": 1, "only": moves},
                {**given, "op": "deal", **chance.choice([{"seed": 1}, {"factories": list(game.start.factories)}])},
                {"op": "new", "players": 3, "variant": "gray", "tiebreak": "none", "factory_count": 5, "seed": 1},
                {"op": "review", "game": {"start": given["position"], "steps": moves}, **search},
                chance.choice([{"op": "info"}, {"op": "stop", "target": given["id"]}]),
            ]
        )

    def fuzz_positions(self, count: int) -> int:
        def use(data: bytes) -> None:
            for position in read_positions(data)[:2]:
                self.exercise(position, self.chance.choice(self.engines))

        return try_each((self.position_file() for _ in range(count)), use)

    def position_file(self) -> bytes:
        chance, position = self.chance, self.chance.choice(self.positions)
        if chance.random() < 0.3:
            text = chance.choice([position.to_line, position.to_json])()
            return damage_bytes(chance, text.encode(chance.choice(["utf-8"] * 8 + ["utf-8-sig", "utf-16"])))
        fields = position.to_dict()
        for name in "bag", "lid":  # left out, they adapt to the damage
            if chance.random() < 0.8:
                del fields[name]
        return json.dumps(damage_value(chance, fields)).encode()

    def exercise(self, position: Position, engine: Engine) -> None:
        """Whatever passed validation must be safe for all that can be done with it."""
        chance = self.chance
        try:
            assert Position.from_json(position.to_json()) == Position.from_line(position.to_line()) == position
            assert pickle.loads(pickle.dumps(position)) == position
            assert str(position) and position.tally(1) and position.adjudicate().winners
            assert all(0 <= win <= 1 for win in engine.evaluate(position).wins)
            if moves := position.legal_moves():
                algorithm = chance.choice(["auto", "mcts"])
                hint = engine.hint(position, Limits(nodes=chance.choice([1, 10, 40])), top=2, algorithm=algorithm)
                assert hint.best in moves
                explain(position, hint.moves[0])
            for _ in range(chance.choice([2, 2, 20])):
                if position.phase == "deal":
                    position = position.deal(seed=1)
                elif position.phase != "over":
                    position = position.play(chance.choice(position.legal_moves()))
        except AzulError as error:
            raise AssertionError(f"a valid position was refused: {position.to_line()}") from error

    def fuzz_records(self, count: int) -> int:
        def use(data: bytes) -> None:
            game = Game.parse(decode(data))
            assert Game.parse(game.to_json()).final == Game.parse(game.to_text()).final == game.final
            if len(game.steps) < 5:
                review(game, Limits(nodes=5), engine=self.engines[0])

        return try_each((self.record_file() for _ in range(count)), use)

    def record_file(self) -> bytes:
        chance, whole = self.chance, self.chance.choice(self.games)
        first = chance.choice([0, chance.randrange(len(whole.steps))])
        steps = whole.steps[first : first + chance.choice([2, 10, 30, 100])]
        game = Game(whole.positions()[first], steps, ["Name"] * whole.start.player_count, "fuzz")
        if chance.random() < 0.5:
            return json.dumps(damage_value(chance, game.to_dict())).encode()
        return damage_bytes(chance, chance.choice([game.to_text, game.to_json])().encode())

    def fuzz_networks(self, count: int) -> int:
        sound = [read_network(path) for path in sorted(Path(evaluation.__file__).parent.rglob("*.aznet"))]
        path = self.folder / "damaged.aznet"

        def use(data: bytes) -> None:
            path.write_bytes(data)
            engine, network = Engine(hash_mb=1, network=path), read_network(path)
            fitting = [p for p in self.positions if p.variant == network.variant and p.player_count in network.players]
            self.exercise(self.chance.choice(fitting), engine)

        return try_each((self.network_file(self.chance.choice(sound)) for _ in range(count)), use)

    def network_file(self, network) -> bytes:
        chance, roll = self.chance, self.chance.random()
        if roll < 0.5:  # damage that the checksum or the header should catch
            data, reach = network.to_bytes(), chance.choice([32, len(network.values)])
            return damage_bytes(chance, data[:reach]) + data[reach:]
        if roll < 0.7:  # a true checksum over a false shape
            width, players = chance.choice([0, 1, 16, 32, 64, 65_535]), range(chance.randrange(4), chance.randint(4, 6))
            return msgspec.structs.replace(network, width=width, players=players).to_bytes()
        size = len(network.values)  # a sound file of extreme weights
        pattern = chance.choice([b"\xff\x7f", b"\x00\x80", b"\x00\x00", chance.randbytes(62)])
        start, end = sorted(chance.choice([0, size, 2 * chance.randrange(size // 2)]) for _ in range(2))
        filling = (pattern * (size // len(pattern) + 1))[: end - start]
        return msgspec.structs.replace(
            network, values=network.values[:start] + filling + network.values[end:]
        ).to_bytes()


def reply_counts(text: bytes) -> Container[int]:
    """How many replies a text may get: one, or one for each element of an array."""
    lines = [line.removeprefix(codecs.BOM_UTF8) for line in text.splitlines()]
    lines = [line for line in lines if line.strip()]
    try:
        value = json.loads(b"\n".join(lines).strip().decode(errors="replace"), parse_int=str)
    except (ValueError, RecursionError):
        value = None
    if len(lines) > 1:
        well_laid_out = lines[0].strip() in (b"{", b"[") and not any(line[0] in b"{[" for line in lines[1:])
        if value is None or not well_laid_out:  # the damage may have split it anywhere
            return range(1, len(text))
    return (1, len(value)) if isinstance(value, list) else (min(1, len(lines)),)  # an array may be refused whole


def try_each(inputs, use) -> int:
    accepted = 0
    for data in inputs:
        try:
            use(data)
            accepted += 1
        except AzulError as error:
            assert error.message.isprintable() and error.code != "internal", (data[:2000], error.message)
        except Exception as error:
            error.add_note(f"The input: {data[:2000]!r}")
            raise
    return accepted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=BATCH, help="inputs in all")
    parser.add_argument("--seed", type=int, default=0, help="of the first batch; each further batch adds 1")
    options = parser.parse_args()
    faulthandler.enable()
    warnings.simplefilter("ignore", AzulWarning)  # damaged input is often doubtful
    tried, accepted = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed, done in enumerate(range(0, options.count, BATCH), options.seed):
            size = min(BATCH, options.count - done)
            print(f"{done:,} done; next --count {size} --seed {seed}", file=sys.stderr, flush=True)
            fuzzer = Fuzzer(str(seed), Path(folder))
            for kind, share in SHARES.items():
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
                tried[kind] += round(share * size)
                accepted[kind] += getattr(fuzzer, f"fuzz_{kind}")(round(share * size))
    for kind in SHARES:
        print(f"{kind}: {tried[kind]:,} tried, {accepted[kind]:,} accepted, the others refused")


if __name__ == "__main__":
    main()
