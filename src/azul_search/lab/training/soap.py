"""The optimiser for the dense matrices: SOAP, which is Adam in the eigenbases of a matrix's gradients.

Their inputs are never negative, so Adam spends its steps on their mean, and learns several times more slowly.
"""

import torch
from torch import Tensor

MOMENTUM, SQUARES, BASES = 0.92, 0.99, 0.98  # how much of each running mean a step keeps
NEW_BASES_EVERY = 20  # steps


class Soap:
    """For one matrix, or a stack of them. `state` is all that a checkpoint needs."""

    def __init__(self, weights: Tensor) -> None:
        self._weights = weights
        *stack, rows, columns = weights.shape
        self.state = {
            "step": torch.tensor(0),
            "momentum": torch.zeros_like(weights),
            "squares": torch.zeros_like(weights),
        }
        for side, size in ("left", rows), ("right", columns):
            self.state |= {name: torch.zeros(*stack, size, size) for name in (side, f"{side}_basis")}

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        state, gradient = self.state, self._weights.grad
        assert gradient is not None
        step = int(state["step"].add_(1))
        for side, product in ("left", gradient @ gradient.mT), ("right", gradient.mT @ gradient):
            state[side].lerp_(product, 1 - BASES)
            if step < NEW_BASES_EVERY or step % NEW_BASES_EVERY == 0:
                state[f"{side}_basis"].copy_(torch.linalg.eigh(state[side].double()).eigenvectors)
        left, right = state["left_basis"], state["right_basis"]
        momentum = left.mT @ state["momentum"].lerp_(gradient, 1 - MOMENTUM) @ right / (1 - MOMENTUM**step)
        squares = state["squares"].lerp_((left.mT @ gradient @ right) ** 2, 1 - SQUARES) / (1 - SQUARES**step)
        self._weights -= rate * (
            left @ (momentum / (squares.sqrt() + 1e-8)).clamp(-2, 2) @ right.mT + decay * self._weights
        )
        self._weights.grad = None
