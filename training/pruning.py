"""Shrinks a student in one pass, layer by layer, before distillation mends it.

Each block keeps the units that best rebuild what the whole model computed at that point, and its
output matrix is refitted by least squares. So later blocks make up for the errors of earlier ones.
"""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from polyseme.errors import InputError
from training.student import HEAD_SIZE, Layer, Pieces, Student

_RIDGE = 1e-3
_LIGHT_WEIGHT = 0.3  # a function word matters only through the words that attend to it


@torch.no_grad()
def prune(
    whole: Student,
    heads: Sequence[int],
    neurons: Sequence[int],
    light_ids: Tensor,
    batches: Sequence[Pieces],
) -> Student:
    """Leaves each layer that many heads and neurons, and a shortcut for the `light_ids`."""
    if not len(heads) == len(neurons) == len(whole.layers):
        raise InputError(f"give heads and neurons for each of the {len(whole.layers)} layers")
    student = copy.deepcopy(whole)
    student.light[light_ids] = torch.arange(1, len(light_ids) + 1, device=light_ids.device)
    ids = torch.cat([batch.ids for batch in batches])
    light, lengths = student.light[ids], [len(batch.ids) for batch in batches]
    weights = torch.where(light > 0, _LIGHT_WEIGHT, 1.0)

    def attend(layer: Layer, x: Tensor) -> Tensor:
        parts = zip(x.split(lengths), batches, strict=True)
        return torch.cat([layer.attend(part, batch.real) for part, batch in parts])

    theirs = ours = torch.cat([whole.embed(batch) for batch in batches])
    for old, new, *sizes in zip(whole.layers, student.layers, heads, neurons, strict=True):
        wanted, mixed = theirs + old.out(attend(old, theirs)), attend(new, ours)
        kept = _refit(new.out, mixed, wanted - ours, weights, sizes[0], HEAD_SIZE)
        _keep_outputs(new.qkv, torch.cat([kept + part * mixed.shape[1] for part in range(3)]))
        theirs, ours = old.first_norm(wanted), new.first_norm(ours + new.out(mixed[:, kept]))

        wanted = theirs + old.feed(theirs, whole.light[ids])
        change, rows = wanted - ours, light == 0
        active = new.activate(ours[rows])
        _keep_outputs(new.up, _refit(new.down, active, change[rows], weights[rows], sizes[1]))
        new.shortcut = _means(change, light, len(light_ids) + 1)
        theirs, ours = old.second_norm(wanted), new.second_norm(ours + new.feed(ours, light))
    _refit(student.head, ours, whole.head(theirs), weights, ours.shape[1])
    return student


def _refit(
    linear: nn.Linear, inputs: Tensor, outputs: Tensor, weights: Tensor, count: int, size: int = 1
) -> Tensor:
    """Leaves `count` groups of `size` inputs, and returns those inputs' numbers."""
    shares = (weights / weights.sum())[:, None]
    mean_in, mean_out = (shares * inputs).sum(0), (shares * outputs).sum(0)
    centred = (inputs - mean_in) * shares.sqrt()
    gram = (centred.T @ centred).double()
    cross = (centred.T @ ((outputs - mean_out) * shares.sqrt())).double()
    # Where the sample says little, the weights stay near what they were.
    ridge = _RIDGE * gram.diag().mean()
    inverse = torch.linalg.inv(gram + ridge * torch.eye(len(gram), device=gram.device))
    matrix = inverse @ (cross + ridge * linear.weight.T)
    groups = torch.arange(len(gram), device=gram.device).view(-1, size)
    while len(groups) > count:
        # Optimal Brain Surgeon (Hassibi & Stork, 1993): the error that removing a group would add.
        blocks, own = inverse[groups[:, :, None], groups[:, None]], matrix[groups]
        order = (own * torch.linalg.solve(blocks, own)).sum((1, 2)).argsort()
        step = min(len(groups) - count, len(groups) // 40 + 1)
        gone, groups = groups[order[:step]].flatten(), groups[order[step:].sort().values]
        spread = torch.linalg.solve(inverse[gone][:, gone], inverse[gone]).T
        matrix, inverse = matrix - spread @ matrix[gone], inverse - spread @ inverse[gone]
    kept = groups.flatten()
    linear.weight = nn.Parameter(matrix[kept].T.float().contiguous())
    linear.bias = nn.Parameter(mean_out - linear.weight @ mean_in[kept])
    return kept


def _keep_outputs(linear: nn.Linear, kept: Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(linear.weight[kept]), nn.Parameter(linear.bias[kept])


def _means(rows: Tensor, groups: Tensor, count: int) -> nn.Parameter:
    """A group with few rows leans to the mean of all but group 0."""
    sums = rows[groups > 0].mean(0).repeat(count, 1).index_add(0, groups, rows)
    return nn.Parameter(sums / (groups.bincount(minlength=count)[:, None] + 1))
