"""Fits a network to samples, and keeps what it needs to go on after a break."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from azul_search.evaluation.batches import is_dense
from azul_search.evaluation.netfile import Network
from azul_search.lab.arrays import damaged, read_arrays, write_arrays
from azul_search.lab.training.choices import Choices
from azul_search.lab.training.model import (
    acting_weights,
    fresh_parameters,
    loss_of,
    network_of,
    parameters_of,
    policy_loss_of,
)
from azul_search.lab.training.samples import Samples
from azul_search.lab.training.soap import Soap

FORMAT = "azul-checkpoint"
VERSION = 4  # it may have no board layer
# Versions 1 and 2 had only so many rows, and no policy. All that they lack starts at 0.
EARLIER_ROWS = {
    "board_rows": (2708, 4437),
    "table_rows": (1691, 11051),
    "board_factors": (2117, 2862),
    "table_factors": (515, 7817),
}
POLICY_RATE = 0.015
POLICY_PASSES = 2
DECAY = 0.1  # a game's result is mostly luck, which a network would else learn by heart
ROW_DECAY = 1.0  # a feature's own row must earn its difference from its factors
TABLE_RATE = 0.2  # of the others, since each sum has hundreds of its rows and factors
WARM_UP = 50  # steps. A first step at the full rate would switch many units off for good.
AVERAGE_EVERY, AVERAGE_OVER = 8, 100  # steps, and so many times those


def _settings_of(name: str) -> dict[str, float]:
    if name == "move_weights":
        return {"weight_decay": 0.05, "eps": 1e-4}  # rare features then move less
    return {"weight_decay": ROW_DECAY if name.endswith("_rows") else DECAY}


class Learner:
    def __init__(self, parent: Network | None, width: int, seed: int) -> None:
        torch.set_num_threads(1)  # the same seed then gives the same network on any number of cores
        self.generations = self._steps = 0
        self._parameters = parameters_of(parent) if parent else fresh_parameters(width, seed)
        # What plays is the mean over the latest steps, which is steadier than the last step.
        self._mean = {name: tensor.clone() for name, tensor in self._parameters.items()}
        tensors = {name: tensor.requires_grad_() for name, tensor in self._parameters.items()}
        # A network with a board layer stays with Adam, whose state its checkpoints hold.
        self._soaps = {name: Soap(each) for name, each in tensors.items() if is_dense(name) and "space_rows" in tensors}
        tensors = {name: each for name, each in tensors.items() if name not in self._soaps}
        groups = [{"name": name, "params": [tensor], **_settings_of(name)} for name, tensor in tensors.items()]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        for tensor in tensors.values():
            zeros = torch.zeros_like(tensor)
            self._optimizer.state[tensor] = {"step": torch.tensor(0.0), "exp_avg": zeros, "exp_avg_sq": zeros.clone()}

    def network(self, variant: str, players: range) -> Network:
        return network_of(self._mean, variant, players)

    def fit(self, batches: Iterable[list[Samples]], rate: float) -> None:
        for batch in filter(None, batches):
            now = rate * (1 if self.generations else min((self._steps + 1) / WARM_UP, 1))
            for group in self._optimizer.param_groups:
                group["lr"] = now * (TABLE_RATE if group["name"].startswith("table") else 1)
            self._optimizer.zero_grad()
            acting = acting_weights(self._parameters)
            torch.stack([loss_of(acting, part) for part in batch]).sum().backward()  # type: ignore[no-untyped-call]
            self._optimizer.step()
            for soap in self._soaps.values():
                soap.step(now, DECAY)
            self._steps += 1
            if self._steps < AVERAGE_EVERY or self._steps % AVERAGE_EVERY == 0:
                share = max(2 / (self._steps // AVERAGE_EVERY + 2), 1 / AVERAGE_OVER)
                for name, tensor in self._parameters.items():
                    self._mean[name].lerp_(tensor.detach(), share)

    def end_generation(self) -> None:
        self.generations, self._steps = self.generations + 1, 0

    def fit_policy(self, batches: list[Choices], seed: int) -> None:
        """Its rate falls to nothing, so the last step is what plays."""
        order = np.random.default_rng([seed, self.generations]).permutation(POLICY_PASSES * len(batches))
        for step, number in enumerate(order.tolist()):
            for group in self._optimizer.param_groups:
                group["lr"] = POLICY_RATE * (1 - step / len(order))
            self._optimizer.zero_grad()
            policy_loss_of(self._parameters, batches[number % len(batches)]).backward()  # type: ignore[no-untyped-call]
            self._optimizer.step()
        self._mean["move_weights"].copy_(self._parameters["move_weights"].detach())

    def _tensors(self) -> dict[str, torch.Tensor]:
        tensors: dict[str, torch.Tensor] = {}
        for name, tensor in self._parameters.items():
            tensors |= {name: tensor.detach(), f"{name}.mean": self._mean[name]}
            state = self._soaps[name].state if name in self._soaps else self._optimizer.state[tensor]
            tensors |= {f"{name}.{part}": value for part, value in state.items()}
        return tensors

    def save(self, path: Path) -> None:
        arrays = {name: tensor.numpy() for name, tensor in self._tensors().items()}
        write_arrays(path, FORMAT, VERSION, arrays | {"generations": np.array(self.generations)})

    def restore(self, path: Path) -> None:
        arrays = read_arrays(path, FORMAT, VERSION)
        try:
            self.generations = int(arrays["generations"])
            for name, tensor in self._tensors().items():
                if name.startswith("move_weights") and "move_weights" not in arrays:
                    tensor.zero_()
                    continue
                stored = torch.from_numpy(arrays[name])
                if stored.dim() == 2 and len(stored) in EARLIER_ROWS.get(name.partition(".")[0], ()):
                    stored = torch.nn.functional.pad(stored, (0, 0, 0, len(tensor) - len(stored)))
                tensor.copy_(stored.view(tensor.shape))
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(path, f"it is not a checkpoint of this network ({error})") from None
