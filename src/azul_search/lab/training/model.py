"""The network of network.h and value.pxd in floating point, for PyTorch to train."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import hardtanh, huber_loss, pad, relu

from azul_search.evaluation.batches import Shorts, dequantised, is_dense, kernels, layout, quantised
from azul_search.evaluation.netfile import Network
from azul_search.lab.training.choices import Choices
from azul_search.lab.training.factors import FACTORS
from azul_search.lab.training.samples import Samples

Parameters = dict[str, Tensor]

MARGIN_WEIGHT = 0.25  # against the log loss of the win; the margin is the less noisy teacher
MARGIN_OUTLIER = 10  # points of error beyond which the loss grows only linearly
PULL = 2e-3  # see _kept_within()
_COLOUR_COLUMNS = 5 * kernels.COLOUR_SLOTS
_PROSPECTS = (5 * kernels.NEEDS, kernels.WHOLE, 1)
# The weights of a sum over many spaces are kept larger than they act, so that one learning rate suits all.
_SCALES = {
    "space_weights": torch.tensor([1 / 3, 1 / 3, 1 / 3, 1 / 15, 1])[:, None, None],
    "need_weights": torch.tensor(1 / 3),
    "whole_weights": torch.tensor(1 / 10),
    "contest_weights": torch.tensor(1 / 3),
}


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


class _SumSpaces(torch.autograd.Function):
    """The layers of spaces.h."""

    @staticmethod
    def forward(context: Any, weights: Tensor, boards: Shorts) -> Tensor:
        context.inputs = weights.detach().numpy(), boards
        return torch.from_numpy(kernels.sum_spaces(*context.inputs))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        weights, boards = context.inputs
        return torch.from_numpy(kernels.spread_spaces(weights, boards, gradients[0].contiguous().numpy())), None


def _sum_rows(rows: Tensor, features: Shorts) -> Tensor:
    sums: Tensor = _SumRows.apply(rows, features)  # type: ignore[no-untyped-call]
    return sums


def sum_spaces(acting: Parameters, boards: Shorts) -> Tensor:
    """[board][colour][number]"""
    weights = torch.cat([acting[f"space_{name}"].flatten() for name in ("rows", "weights", "bias")])
    sums: Tensor = _SumSpaces.apply(weights, boards)  # type: ignore[no-untyped-call]
    return sums


def fresh_parameters(width: int, seed: int) -> Parameters:
    """The outputs start at 0, which plays for the points of this round."""
    rng = torch.Generator().manual_seed(seed % 2**63)
    fresh = _with_factors({name: torch.zeros(shape) for name, shape in layout(width).items()})
    noise = {"board_rows": 0.04, "table_rows": 0.01, "space_factors": 0.035, "colour_factors": 0.05}
    noise |= {name: each.shape[-2] ** -0.5 for name, each in fresh.items() if is_dense(name)}
    noise |= {"role_weights": max(width, 1) ** -0.5, "space_weights": 0.05, "output_weights": 0}
    means = {"table_rows": 0.015, "space_factors": 0.0025, "hidden_bias": 0.3, "need_bias": 0.3, "whole_bias": 0.3}
    for name, tensor in fresh.items():
        tensor += means.get(name, 0) + noise.get(name, 0) * torch.randn(tensor.shape, generator=rng)
    if not width:
        fresh["space_weights"][:, -1] += torch.eye(kernels.SPACE_WIDTH)  # a space starts by keeping its own numbers
        fresh["whole_weights"][:, 0] = fresh["whole_bias"][0] = 0  # the gain
        fresh["need_weights"][:, kernels.NEEDS :] = fresh["need_bias"][kernels.NEEDS :] = 0
        fresh["whole_bias"][kernels.WHOLE :] = 0
    return fresh


def parameters_of(network: Network) -> Parameters:
    arrays = dequantised(network).items()
    return _with_factors({name: torch.from_numpy(array.copy()) / _SCALES.get(name, 1) for name, array in arrays})


def _with_factors(parameters: Parameters) -> Parameters:
    for layer, lists in FACTORS.items():
        if (rows := parameters.get(f"{layer}_rows")) is not None:
            parameters[f"{layer}_factors"] = torch.zeros(int(lists.max()) + 1, rows.shape[1])
    return parameters


def acting_weights(parameters: Parameters) -> Parameters:
    """As the network file will hold them: with the factors added in, and the smallest weights rounded."""
    acting = dict(parameters)
    for layer, lists in FACTORS.items():
        if f"{layer}_factors" in acting:
            acting[f"{layer}_rows"] = acting[f"{layer}_rows"] + _sum_rows(acting.pop(f"{layer}_factors"), lists)
    for name in _SCALES.keys() & acting.keys():
        scaled = acting[name] * _SCALES[name]
        acting[name] = scaled + ((scaled * kernels.WEIGHT_ONE).round() / kernels.WEIGHT_ONE - scaled).detach()
    return acting


def network_of(parameters: Parameters, variant: str, players: range) -> Network:
    arrays = {name: tensor.detach().numpy() for name, tensor in acting_weights(parameters).items()}
    return quantised(arrays, variant, players)


def _kept_within(sums: Tensor, low: float, high: float) -> Tensor:
    """Adds a gradient that draws each unit's mean back into the range. One that is always clipped learns nothing."""
    if sums.requires_grad:
        rows = sums.detach().flatten(0, -2)
        pull = PULL * (rows.mean(0) - rows.mean(0).clamp(low, high)) / len(rows)
        sums.register_hook(lambda gradient: gradient + pull)  # type: ignore[no-untyped-call]
    return sums


def _clipped(sums: Tensor) -> Tensor:
    return hardtanh(_kept_within(sums, -0.3, 6), 0, kernels.ACTIVATION_MAX / kernels.ACTIVATION_ONE)


def _outputs(acting: Parameters, sums: Tensor, tables: Shorts) -> tuple[Tensor, Tensor, Tensor]:
    """Residuals in points, tilts and the sharpness, from what the boards add to the head."""
    head = _clipped(sums + _sum_rows(acting["table_rows"], tables))
    hidden = _clipped(torch.addmm(acting["hidden_bias"], head, acting["hidden_weights"]))
    # Transposed, since PyTorch is slow along a short last axis.
    outputs = torch.addmm(acting["output_bias"][:, None], acting["output_weights"].T, hidden.T)
    root = kernels.USUAL_ROOT + kernels.ROOT_STEP * outputs[kernels.SHARPNESS]
    residuals = kernels.RESIDUAL_POINTS * outputs[kernels.RESIDUALS :]
    return residuals, outputs[kernels.TILTS :], kernels.LEAST_SHARPNESS + root**2


def _prospects(acting: Parameters, boards: Shorts) -> tuple[Tensor, ...]:
    """Each board's needs, its whole and its gain."""
    if boards.shape[1] == sum(_PROSPECTS):  # a brief row has them already
        return torch.split(torch.from_numpy(boards) / kernels.ACTIVATION_ONE, list(_PROSPECTS), 1)
    by_colour = _kept_within(sum_spaces(acting, boards), 0.7, 3)
    needs = by_colour @ acting["need_weights"][:, : kernels.NEEDS] + acting["need_bias"][: kernels.NEEDS]
    whole = by_colour.sum(1) @ acting["whole_weights"] + acting["whole_bias"][: kernels.WHOLE]
    return _clipped(needs), _clipped(whole), whole[:, 0]


def _contest(acting: Parameters, samples: Samples) -> tuple[Tensor, Tensor]:
    """What the boards add to the head, and their gains in points as [role][position]."""
    count, players, slots = samples.boards.shape
    needs, whole, gains = _prospects(acting, samples.boards.reshape(-1, slots))
    needs, whole = needs.reshape(count, players, 5, -1).transpose(1, 2).reshape(5 * count, -1), whole.reshape(count, -1)
    supply = _sum_rows(acting["colour_rows"], samples.tables[:, :_COLOUR_COLUMNS].reshape(5 * count, -1))
    colours = _clipped(torch.addmm(supply, needs, acting["rival_weights"][: needs.shape[1]])).view(count, 5, -1)
    sums = colours.sum(1) @ acting["contest_weights"] + whole @ acting["board_weights"][: whole.shape[1]]
    return sums, kernels.GAIN_POINTS * gains.reshape(count, players).T


def _margins(scores: Tensor, width: Tensor) -> Tensor:
    """value.pxd's margins_of()."""

    def rounded_max(a: Tensor, b: Tensor) -> Tensor:
        return torch.maximum(a, b) + relu(width - (a - b).abs()) ** 2 / (4 * width)

    if len(scores) == 2:
        return scores - scores.flip(0)
    if len(scores) == 3:
        return scores - rounded_max(scores.roll(1, 0), scores.roll(2, 0))
    partners = scores[[1, 0, 3, 2]]
    return scores - rounded_max(partners, rounded_max(scores, partners).roll(2, 0))


def predict(acting: Parameters, samples: Samples) -> tuple[Tensor, Tensor]:
    """Log-odds and margins, as [role][position]."""
    leads = torch.from_numpy(samples.leads.T.astype("float32"))
    count, players, slots = samples.boards.shape
    if "board_rows" in acting:
        boards = _clipped(_sum_rows(acting["board_rows"], samples.boards.reshape(-1, slots))).view(count, -1)
        sums = boards @ acting["role_weights"][: boards.shape[1]]
        residuals, tilts, sharpness = _outputs(acting, sums, samples.tables)
        margins = scores = leads + residuals[:players]
    else:
        sums, gains = _contest(acting, samples)
        residuals, tilts, sharpness = _outputs(acting, sums, samples.tables[:, _COLOUR_COLUMNS:])
        scores = leads.clamp(max=0) + gains + residuals[:players]
        margins = _margins(scores, kernels.DOUBT / sharpness)
    if players == 2:
        return pad(sharpness * margins[:1] + tilts[:1], (0, 0, 0, 1)), torch.stack([margins[0], -margins[0]])
    return sharpness * scores + tilts[:players], margins


def loss_of(acting: Parameters, samples: Samples) -> Tensor:
    log_odds, margins = predict(acting, samples)
    win_loss = -(torch.from_numpy(samples.wins).T * log_odds.contiguous().log_softmax(0)).sum(0)
    errors = huber_loss(margins, torch.from_numpy(samples.margins).T, reduction="none", delta=MARGIN_OUTLIER)
    weights = torch.from_numpy(samples.weights)
    return (weights * (win_loss + MARGIN_WEIGHT * errors.mean(0))).sum() / weights.sum()


def policy_loss_of(parameters: Parameters, choices: Choices) -> Tensor:
    """The cross-entropy, for each position."""
    weights = pad(parameters["move_weights"], (1, 0))  # for the padding
    features, positions = torch.from_numpy(choices.features).int() + 1, torch.from_numpy(choices.positions).long()
    log_odds = weights.index_select(0, features.view(-1)).view(features.shape).sum(1)
    count = int(positions[-1]) + 1
    totals = torch.zeros(count).index_add(0, positions, log_odds.clamp(-60, 60).exp())
    return (totals.log().sum() - torch.from_numpy(choices.targets) @ log_odds) / count
