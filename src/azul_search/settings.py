"""What an engine was made with, and which search that allows."""

import os
from collections.abc import Mapping
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from azul_core import AzulError, Position
from azul_search import alphabeta
from azul_search.evaluation.netfile import Network, read_network
from azul_search.limits import MAX_HASH_MB, check_number
from azul_search.mcts import BatchEvaluation
from azul_search.mcts.tuning import BY_VALUE
from azul_search.overrides import Overrides, check_overrides
from azul_search.two_player.tuning import Tuning as SamplingTuning

Algorithm = Literal["auto", "alphabeta", "mcts"]
EvaluationKind = Literal["network", "handmade", "playout"] | BatchEvaluation


class Settings(Struct, frozen=True):
    hash_mb: int
    network: Network | None  # None: the shipped ones
    evaluation: EvaluationKind
    constants: Overrides = ()

    @property
    def needs_mcts(self) -> bool:
        """Only MCTS can value a position by random games, or by a Python function."""
        return self.evaluation not in ("network", "handmade")

    def algorithm_for(self, position: Position, asked: str = "auto") -> Literal["alphabeta", "mcts"]:
        possible = position.player_count == 2 and not self.needs_mcts
        if asked not in ("auto", "alphabeta", "mcts"):
            raise AzulError("bad_request", "/algorithm", "algorithm must be auto, alphabeta or mcts")
        if asked == "alphabeta" and not possible:
            message = "alphabeta needs 2 players, and the network or the hand-made evaluation"
            raise AzulError("bad_request", "/algorithm", message)
        return "alphabeta" if possible and asked != "mcts" else "mcts"

    def with_constants(self, constants: Mapping[str, float]) -> Self:
        """Refuses a name that no search has, and a value outside its range."""
        overrides = (*self.constants, *constants.items())
        check_overrides({"alphabeta": alphabeta.Tuning(), "rollouts": SamplingTuning(), "mcts": BY_VALUE}, overrides)
        return replace(self, constants=overrides)


def checked_settings(hash_mb: int, network: str | os.PathLike[str] | None, evaluation: EvaluationKind) -> Settings:
    hash_mb = check_number("hash_mb", hash_mb, 1, MAX_HASH_MB)
    if not callable(evaluation) and evaluation not in ("network", "handmade", "playout"):
        raise AzulError("bad_request", "/evaluation", "evaluation must be network, handmade, playout or a function")
    if network is not None and evaluation != "network":
        raise AzulError("bad_request", "/network", "A network cannot be given with another kind of evaluation")
    return Settings(hash_mb, None if network is None else read_network(network), evaluation)
