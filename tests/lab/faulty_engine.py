"""A rival for the tests: `faulty_engine.py HABIT [FOLDER]`. It plays every take to the floor, but for its habit."""

import json
import os
import sys
import time
from pathlib import Path

habit, *folder = sys.argv[1:]
late, habit = habit.startswith("late-"), habit.removeprefix("late-")  # it plays one move before its habit shows
first_start = not folder or not os.listdir(folder[0])
if folder:
    (Path(folder[0]) / str(os.getpid())).touch()

for line in sys.stdin:
    request = json.loads(line)
    position = request["position"]
    sources = zip("C123456789", [position["center"], *position["factories"]], strict=False)
    reply = {"id": request["id"], "ok": True, "best": next(f"{name}{tiles[0]}F" for name, tiles in sources if tiles)}
    if late and request["id"] == 1:
        pass
    elif habit == "crash" or (habit == "crash-once" and first_start):
        sys.exit("out of \x1b[31mmemory")
    elif habit == "whole-ms" and type(request["time_ms"]) is not int:
        sys.exit("time_ms is no integer")
    elif habit == "slow":
        time.sleep(0.2)
    elif habit == "tell-clock":
        with (Path(folder[0]) / "clocks").open("a") as clocks:
            print(json.dumps([position["to_move"], request["clock_ms"], request["increment_ms"]]), file=clocks)
    elif habit == "hang":
        time.sleep(600)
    elif habit == "illegal":
        reply["best"] = "9R1"
    elif habit == "no-move":
        del reply["best"]
    elif habit == "refuse":
        reply = {"ok": False, "error": {"message": "No gray wall"}}
    elif habit == "stale":
        reply["id"] = -1
    elif habit == "banner":
        print("Welcome!")
    elif habit == "chatty":
        print('\n{"partial": true, "best": "9R1"}')
    while habit == "ramble" and not (late and request["id"] == 1):
        print('{"partial": true}')
    print(json.dumps(reply), flush=True)
