"""Run each program from the root of the project, as in `python -m bench.speed.compare`."""
