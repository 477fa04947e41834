import contextlib
import itertools
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from azul_core import AzulError
from azul_search import workers
from azul_search.lab.progress import bar
from azul_search.workers import Workers, ordered_map
from azul_search.workers.processes import Processes


def process_id(task):
    return os.getpid()


def square_but_die_once(task):
    number, flag = task
    if number == 5 and not flag.exists():
        flag.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number


def test_one_job_runs_in_this_process():
    assert list(ordered_map(process_id, "ab", Processes(1))) == [("a", os.getpid()), ("b", os.getpid())]


def test_results_come_in_order_though_a_later_task_finishes_first():
    second_is_done = threading.Event()

    def meet(task):
        return second_is_done.set() if task else second_is_done.wait(30)

    assert list(ordered_map(meet, [0, 1], Workers(2))) == [(0, True), (1, None)]


def test_a_killed_worker_loses_and_repeats_no_task(tmp_path):
    flag = tmp_path / "died"
    results = ordered_map(square_but_die_once, [(number, flag) for number in range(20)], Processes(2))
    assert [(task[0], result) for task, result in results] == [(n, n * n) for n in range(20)]
    assert flag.exists()


def test_a_task_that_always_kills_its_worker_is_given_up(monkeypatch):
    monkeypatch.setattr(workers, "ATTEMPTS", 2)
    with pytest.raises(ChildProcessError, match="died 2 times"):
        list(ordered_map(os._exit, [1], Processes(2)))


def test_an_error_in_a_task_reaches_the_caller():
    with pytest.raises(ValueError, match="seven"):
        list(ordered_map(int, ["1", "seven"], Processes(2)))


def test_closing_an_endless_run_ends_its_workers():
    with contextlib.closing(ordered_map(process_id, itertools.count(), Processes(2))) as results:
        pids = {pid for _, pid in itertools.islice(results, 10)}
    assert os.getpid() not in pids
    assert not any(map(psutil.pid_exists, pids))


def test_no_jobs_is_refused():
    with pytest.raises(AzulError, match="jobs must be"):
        list(ordered_map(abs, [1], Processes(0)))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_ended_match_leaves_no_worker_and_no_hung_engine(ending, tmp_path, wait_until):
    engine = f"{sys.executable} {Path(__file__).parent.parent / 'lab' / 'faulty_engine.py'} hang {tmp_path}"
    command = [sys.executable, "-m", "azul_search", "match", engine, "nodes=1", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as parent:
        try:
            wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
            family = psutil.Process(parent.pid).children(recursive=True)
        finally:
            (os.killpg if ending == signal.SIGINT else os.kill)(parent.pid, ending)  # a terminal signals the group
        errors = parent.communicate(timeout=60)[1]

    def alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    assert len(family) >= 4
    wait_until(lambda: not any(map(alive, family)))
    assert b"Traceback" not in errors


def test_a_log_gets_a_line_for_each_tenth(capsys):
    with bar("Games", 100) as advance:
        for _ in range(50):
            advance(2)
    assert capsys.readouterr() == ("", "".join(f"Games: {done}/100\n" for done in range(10, 101, 10)))
