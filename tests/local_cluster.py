import subprocess
import sys
import time

import pytest


def _wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


@pytest.fixture
def wait_until():
    return _wait_until


class Cluster:
    """A real Dask scheduler and two worker processes on loopback. Give `address` as the scheduler."""

    def __init__(self, client, workers):
        self.address = client.scheduler.address
        self._client, self._workers = client, workers

    def kill_a_busy_worker(self):
        """Kills a worker in the middle of a task. False if neither has one just now."""
        busy = self._client.run_on_scheduler(
            lambda dask_scheduler: [worker.name for worker in dask_scheduler.workers.values() if worker.processing]
        )
        if busy:
            self._workers[busy[0]].kill()
        return bool(busy)

    @property
    def workers_alive(self):
        return sum(worker.poll() is None for worker in self._workers.values())


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 0, "host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**settings) as scheduler, distributed.Client(scheduler) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--no-nanny"]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command += ["--local-directory", str(tmp_path / "dask")]
        workers = {name: subprocess.Popen([*command, "--name", name]) for name in ("first", "second")}
        try:
            client.wait_for_workers(2, timeout=120)
            yield Cluster(client, workers)
        finally:
            for worker in workers.values():
                worker.kill()
                worker.wait()
