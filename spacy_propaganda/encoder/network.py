"""The torch side of the encoder: windows in, one vector a word out."""

import os

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from .adapters import PooledDropout, adapt
from .base import fetch_base, load_transformer
from .windows import Window, WindowCutter


class Network(nn.Module):
    """Built empty, so that a config can be checked without the base model; see `load_base`."""

    def __init__(
        self,
        *,
        name: str,
        revision: str | None,
        window: int,
        rank: int,
        frozen_layers: int,
        width: int,
    ) -> None:
        super().__init__()
        self.name, self.revision, self.window = name, revision, window
        self.rank, self.frozen_layers, self.width = rank, frozen_layers, width
        self.dropout = PooledDropout()
        self.process = os.getpid()

    def load_base(self, device: torch.device) -> None:
        folder = fetch_base(self.name, self.revision)
        self.cut = WindowCutter(folder, self.window)
        self.base = load_transformer(folder)
        self.base.requires_grad_(False)
        for layer in self.base.encoder.layer[self.frozen_layers :]:
            adapt(layer, self.rank, self.dropout)
        # Narrow vectors keep a book's worth of them small.
        self.narrow = nn.Sequential(
            nn.Linear(self.base.config.hidden_size, self.width), nn.LayerNorm(self.width)
        )
        self.to(device).eval()

    def forward(self, windows: list[Window]) -> list[Tensor]:
        """Return a (words, width) tensor for each window: the mean over each word's pieces."""
        if os.getpid() != self.process:
            # A fork inherits its parent's thread pool without the threads, and would hang on it.
            torch.set_num_threads(1)
            self.process = os.getpid()
        device = self.base.device
        lengths = np.array([len(window.ids) for window in windows])
        positions = np.arange(lengths.max())
        mask = positions < lengths[:, None]
        ids = np.full(mask.shape, self.base.config.pad_token_id)
        ids[mask] = np.concatenate([window.ids for window in windows])
        halve = torch.is_grad_enabled() and _has_bfloat16(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=halve):
            states = self.base(
                input_ids=torch.as_tensor(ids, device=device),
                attention_mask=torch.as_tensor(mask, device=device),
            ).last_hidden_state
        vectors = []
        for window, pieces in zip(windows, self.narrow(self.dropout(states.float())), strict=True):
            member = (window.pieces[:, :1] <= positions) & (positions < window.pieces[:, 1:])
            shares = member / member.sum(axis=1, keepdims=True).clip(min=1)
            vectors.append(torch.as_tensor(shares, dtype=pieces.dtype, device=device) @ pieces)
        return vectors

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}


def serialise(network: Network) -> bytes:
    """Only what training changes is stored, as safetensors in half precision."""
    return safetensors.torch.save({k: v.detach().half() for k, v in network.trained().items()})


def deserialise(network: Network, data: bytes, device: torch.device) -> Network:
    stored = safetensors.torch.load(data)
    if stored:
        network.load_base(device)
        if stored.keys() != network.trained().keys():
            raise ValueError(f"The stored adapters do not fit this config of {network.name}.")
        network.load_state_dict(stored, strict=False)
    return network


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is ten times slower than float32, so only hardware support counts."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
