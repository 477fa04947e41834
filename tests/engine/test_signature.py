"""The bench signature: it reaches every part of the search, and only a change of behaviour may move it."""

import os
import subprocess
import sys

import pytest

from azul_core.machine.vector_paths import available_paths
from azul_search import Engine
from azul_search.benchmark import SIGNATURE_SEARCHES, _position, signature_hints

SIGNATURE = 3453769


@pytest.mark.parametrize("path", available_paths())
def test_every_vector_path_gives_the_pinned_signature(path):
    script = "import azul_core, azul_search.benchmark as b; print(azul_core.vector_path(), b.signature())"
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"AZUL_VECTOR_PATH": path})
    assert printed.decode().split() == [path, str(SIGNATURE)]


def test_its_proofs_take_real_work():
    assert all(found.exact and found.nodes > 1000 for found in signature_hints("proofs"))
    assert all(found.round_solved and found.nodes > 10 for found in signature_hints("mcts proofs"))


def test_its_values_rest_on_sampled_deals():
    setups, limits, _ = SIGNATURE_SEARCHES["deals"]
    for setup, found in zip(setups, signature_hints("deals"), strict=True):
        assert Engine().hint(_position(*setup), limits, seed=1).moves[0].margin != found.moves[0].margin
