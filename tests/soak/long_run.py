"""Sends one `azul engine` many requests, and another a tenth as many. Memory must be flat, and time in proportion.

python tests/soak/long_run.py --count 1000000
"""

import argparse
import json
import os
import random
import subprocess
import sys
import threading
import time
from typing import NamedTuple

from mutations import sample_games

from azul_search.protocol.wire import READ_AHEAD_BYTES

MOST_GROWTH = 1.1  # of peak memory
# glibc gives each of the engine's two threads a heap of its own, and in time both have held the read-ahead once.
SECOND_HEAP_MB = READ_AHEAD_BYTES >> 20
MOST_SLOWDOWN = 1.2  # of CPU time a request


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def request_bodies() -> list[bytes]:
    """Mostly hints, with every other quick op and some failures between them. Each lacks its id."""
    chance, requests = random.Random(1), []
    for position in (position for game in sample_games(chance) for position in game.positions()):
        moves = [str(move) for move in position.legal_moves()[:1]]
        others = [{"op": "legal"}, {"op": "evaluate"}, {"op": "play", "moves": moves}, {"op": "deal"}, {"nodes": 10}]
        fields = {"depth": 1} if position.player_count == 2 else chance.choice(others)
        requests.append({"position": position.to_dict(), **fields})
    requests += [{"op": "new"}, {"op": "info"}, {"op": "stop", "target": "none"}, {"op": "legal", "position": "?"}] * 10
    chance.shuffle(requests)
    return [json.dumps(request).encode()[1:] for request in requests]


def measure(bodies: list[bytes], count: int) -> Cost:
    started = time.perf_counter()
    command = [sys.executable, "-m", "azul_search", "engine"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:

        def send() -> None:
            engine.stdin.writelines(b'{"id":%d,%b\n' % (index, bodies[index % len(bodies)]) for index in range(count))
            engine.stdin.close()

        threading.Thread(target=send, daemon=True).start()
        answered = 0
        for line in engine.stdout:
            assert line.startswith(b'{"id":%d,' % answered) and b'"internal"' not in line, line
            answered += 1
        _, status, usage = os.wait4(engine.pid, 0)
    assert (status, answered) == (0, count)
    peak_mb = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    cost = Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak_mb)
    print(f"{count:,} requests: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU, {cost.peak_mb:.1f} MB at most")
    return cost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--count", type=int, default=1_000_000, help="under 200,000, a tenth cannot fill the read-ahead"
    )
    count = parser.parse_args().count
    bodies = request_bodies()
    short, long = measure(bodies, count // 10), measure(bodies, count)
    growth, time_ratio = long.peak_mb / short.peak_mb, long.cpu_seconds / short.cpu_seconds
    print(f"Ten times the requests took {time_ratio:.2f} times the CPU time and {growth:.2f} times the memory")
    flat = long.peak_mb <= MOST_GROWTH * short.peak_mb + SECOND_HEAP_MB
    return 0 if flat and time_ratio <= 10 * MOST_SLOWDOWN else 1


if __name__ == "__main__":
    sys.exit(main())
