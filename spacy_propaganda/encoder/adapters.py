"""Low-rank adapters and cheap dropout for a frozen transformer."""

import torch
from torch import Tensor, nn


class Adapted(nn.Module):
    """A frozen linear layer plus a trainable update of low rank (Hu et al., 2021)."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(nn.Linear(base.in_features, rank).weight.detach().T.contiguous())
        self.up = nn.Parameter(torch.zeros(rank, base.out_features))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(end_dim=-2)
        outputs = self.base(rows)
        outputs.addmm_(rows @ self.down, self.up.to(outputs.dtype))
        return outputs.unflatten(0, inputs.shape[:-1])


class PooledDropout(nn.Module):
    """Dropout that cuts its masks from one pool, since drawing them is slow on a CPU.

    It acts only while gradients are recorded. That state, unlike `train()`, is per thread.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rate = 0.0
        self.pool = torch.empty(0)

    def set_rate(self, rate: float) -> None:
        if rate != self.rate:
            self.rate, self.pool = rate, torch.empty(0)

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.rate or not torch.is_grad_enabled():
            return inputs
        size = inputs.numel()
        if len(self.pool) < 2 * size:
            self.pool = nn.functional.dropout(torch.ones(4 * size, device=inputs.device), self.rate)
        start = int(torch.randint(len(self.pool) - size, ()))
        return inputs * self.pool[start : start + size].view_as(inputs)


def adapt(layer: nn.Module, rank: int, dropout: PooledDropout) -> None:
    """Give each linear map in `layer` an adapter, and replace its dropout."""
    for parent in list(layer.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Adapted(child, rank))
            # An attention module only reads its dropout's rate, and calls no forward.
            elif isinstance(child, nn.Dropout) and not hasattr(parent, "query"):
                setattr(parent, name, dropout)
