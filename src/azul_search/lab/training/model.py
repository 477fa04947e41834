"""The network of network.h and value.pxd in floating point, for PyTorch to train."""

from typing import Any

import torch
from torch import Tensor

from azul_search.evaluation.batches import Shorts, dequantised, kernels, quantised
from azul_search.evaluation.netfile import Network
from azul_search.lab.training.choices import Choices
from azul_search.lab.training.factors import BOARD_FACTORS, TABLE_FACTORS
from azul_search.lab.training.samples import Samples

Parameters = dict[str, Tensor]

_FACTORS = {"board": BOARD_FACTORS, "table": TABLE_FACTORS}
_CEILING = kernels.ACTIVATION_MAX / kernels.ACTIVATION_ONE
MARGIN_WEIGHT = 0.05  # against the log loss of the win; the margin is the less noisy teacher
MARGIN_OUTLIER = 10  # points of error beyond which the loss grows only linearly


class _SumRows(torch.autograd.Function):
    """Several times as fast on a CPU as PyTorch's embedding bag."""

    @staticmethod
    def forward(context: Any, rows: Tensor, features: Shorts) -> Tensor:
        context.features, context.rows = features, len(rows)
        return torch.from_numpy(kernels.sum_rows(rows.detach().numpy(), features))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        sums = gradients[0].contiguous().numpy()
        return torch.from_numpy(kernels.spread_rows(sums, context.features, context.rows)), None


def _sum_rows(rows: Tensor, features: Shorts) -> Tensor:
    sums: Tensor = _SumRows.apply(rows, features)  # type: ignore[no-untyped-call]
    return sums


def fresh_parameters(width: int, seed: int) -> Parameters:
    """The outputs start at 0, which plays for the points of this round."""
    rng = torch.Generator().manual_seed(seed % 2**63)

    def noise(scale: float, *shape: int) -> Tensor:
        return scale * torch.randn(shape, generator=rng)

    return _with_factors(
        {
            "board_rows": noise(0.04, kernels.BOARD_FEATURES, width),
            "role_weights": noise(width**-0.5, kernels.ROLES * width, kernels.HEAD),
            "table_rows": noise(0.01, kernels.TABLE_FEATURES, kernels.HEAD) + 0.015,
            "hidden_weights": noise(kernels.HEAD**-0.5, kernels.HEAD, kernels.HIDDEN),
            "hidden_bias": torch.full((kernels.HIDDEN,), 0.3),
            "output_weights": torch.zeros(kernels.HIDDEN, kernels.OUTPUTS),
            "output_bias": torch.zeros(kernels.OUTPUTS),
            "move_weights": torch.zeros(kernels.MOVE_FEATURES),
        }
    )


def parameters_of(network: Network) -> Parameters:
    return _with_factors({name: torch.from_numpy(array.copy()) for name, array in dequantised(network).items()})


def _with_factors(parameters: Parameters) -> Parameters:
    for layer, lists in _FACTORS.items():
        parameters[f"{layer}_factors"] = torch.zeros(int(lists.max()) + 1, parameters[f"{layer}_rows"].shape[1])
    return parameters


def _rows(parameters: Parameters, layer: str) -> Tensor:
    return parameters[f"{layer}_rows"] + _sum_rows(parameters[f"{layer}_factors"], _FACTORS[layer])


def network_of(parameters: Parameters, variant: str, players: range) -> Network:
    whole = parameters | {f"{layer}_rows": _rows(parameters, layer) for layer in _FACTORS}
    return quantised({name: tensor.detach().numpy() for name, tensor in whole.items()}, variant, players)


def predict(parameters: Parameters, samples: Samples) -> tuple[Tensor, Tensor]:
    """Log-odds and margins, by role."""
    count, players, slots = samples.boards.shape

    def clipped(sums: Tensor) -> Tensor:
        return torch.nn.functional.hardtanh(sums, 0, _CEILING)

    boards = clipped(_sum_rows(_rows(parameters, "board"), samples.boards.reshape(-1, slots))).view(count, -1)
    table = _sum_rows(_rows(parameters, "table"), samples.tables)
    head = clipped(torch.addmm(table, boards, parameters["role_weights"][: boards.shape[1]]))
    hidden = clipped(torch.addmm(parameters["hidden_bias"], head, parameters["hidden_weights"]))
    outputs = torch.addmm(parameters["output_bias"], hidden, parameters["output_weights"])

    roles = 1 if players == 2 else players
    residuals, tilts = (outputs[:, first : first + roles] for first in (kernels.RESIDUALS, kernels.TILTS))
    margins = torch.from_numpy(samples.leads[:, :roles]) + kernels.RESIDUAL_POINTS * residuals
    root = kernels.USUAL_ROOT + kernels.ROOT_STEP * outputs[:, kernels.SHARPNESS, None]
    log_odds = (kernels.LEAST_SHARPNESS + root**2) * margins + tilts
    if players == 2:
        return torch.nn.functional.pad(log_odds, (0, 1)), torch.cat([margins, -margins], 1)
    return log_odds, margins


def loss_of(parameters: Parameters, samples: Samples) -> Tensor:
    log_odds, margins = predict(parameters, samples)
    # Transposed, since PyTorch is slow along a short last axis.
    win_loss = -(torch.from_numpy(samples.wins).T * log_odds.T.contiguous().log_softmax(0)).sum(0)
    errors = torch.nn.functional.huber_loss(
        margins, torch.from_numpy(samples.margins), reduction="none", delta=MARGIN_OUTLIER
    )
    weights = torch.from_numpy(samples.weights)
    return (weights * (win_loss + MARGIN_WEIGHT * errors.mean(1))).sum() / weights.sum()


def policy_loss_of(parameters: Parameters, choices: Choices) -> Tensor:
    """The cross-entropy, for each position."""
    weights = torch.nn.functional.pad(parameters["move_weights"], (1, 0))  # for the padding
    features, positions = torch.from_numpy(choices.features).int() + 1, torch.from_numpy(choices.positions).long()
    log_odds = weights.index_select(0, features.view(-1)).view(features.shape).sum(1)
    count = int(positions[-1]) + 1
    totals = torch.zeros(count).index_add(0, positions, log_odds.clamp(-60, 60).exp())
    return (totals.log().sum() - torch.from_numpy(choices.targets) @ log_odds) / count
