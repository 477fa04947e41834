"""Plays a whole game through `azul engine`, with nothing but Python's standard library."""

import json
import subprocess

with subprocess.Popen(["azul", "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:

    def ask(op, **fields):
        print(json.dumps({"op": op, **fields}), file=engine.stdin, flush=True)
        reply = json.loads(engine.stdout.readline())
        if not reply["ok"]:
            raise RuntimeError(f"{reply['error']['field']}: {reply['error']['message']}")
        return reply

    state = ask("new", players=2, seed=7)
    while state["phase"] != "over":
        position = state["position"]
        if state["phase"] == "deal":
            state = ask("deal", position=position, seed=position["round"])
        else:
            hint = ask("hint", position=position, nodes=2000)
            best = hint["moves"][0]
            print(f"Player {hint['seat']}: {best['text']} ({best['win']:.0%} to win)")
            state = ask("play", position=position, moves=[best["move"]])
    print("Final scores:", *state["result"]["scores"])
