"""The optimiser's loop, counted in steps, which goes on from its last checkpoint."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import TypeVar

import torch
from torch import Tensor, nn

from polyseme.errors import PolysemeError
from polyseme.files import replacing
from training.batches import DEVICE

T = TypeVar("T")
SCALE = 20.0
"""A sense's logit is this times a cosine."""
_WARM_UP = 0.06
_SECONDS_BETWEEN_CHECKPOINTS = 120


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda")


def fit(
    model: nn.Module,
    batches: Iterable[T],
    loss_of: Callable[[T, int], Tensor],
    steps: int,
    rate: float,
    seed: int,
    checkpoint: Path,
) -> None:
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape of batch
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer, done = torch.optim.AdamW(trained, rate, weight_decay=0.01, fused=True), 0
    if checkpoint.exists():
        state, moments, done = torch.load(checkpoint, DEVICE, weights_only=True)
        model.load_state_dict(state)
        optimizer.load_state_dict(moments)
    model.train()
    saved, losses = monotonic(), []
    for step, batch in enumerate(islice(batches, done, steps), done):
        torch.manual_seed(seed + step)
        progress = (step + 0.5) / steps
        optimizer.param_groups[0]["lr"] = rate * min(
            progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP)
        )
        optimizer.zero_grad()
        (loss := loss_of(batch, step)).backward()
        if not nn.utils.clip_grad_norm_(trained, 1.0).isfinite():
            raise PolysemeError(f"training diverged at step {step}; lower the rate")
        optimizer.step()
        losses.append(loss.item())
        if step + 1 == steps or monotonic() - saved >= _SECONDS_BETWEEN_CHECKPOINTS:
            with replacing(checkpoint) as file:
                torch.save((model.state_dict(), optimizer.state_dict(), step + 1), file)
            print(f"step {step + 1} of {steps}: loss {sum(losses) / len(losses):.4f}", flush=True)
            saved, losses = monotonic(), []
    model.eval()


def tag_loss(logits: Tensor, right: Tensor) -> Tensor:
    """For each row, the negative log probability of any of its right columns."""
    return logits.logsumexp(1) - logits.masked_fill(~right, -1e4).logsumexp(1)


def is_gold(synsets: Tensor, gold: Tensor) -> Tensor:
    return (synsets[:, :, None] == gold[:, None]).any(2) & (synsets >= 0)
