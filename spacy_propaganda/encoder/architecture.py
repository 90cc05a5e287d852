"""The architecture that the stock `transformer` component runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.data_classes import TransformerData, WordpieceBatch
from thinc.api import Model, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Ragged
from transformers.utils.generic import ModelOutput

from ..layout import Words
from .network import Network, deserialise, serialise
from .windows import Window

WINDOWS_PER_PASS = 8


@dataclass
class EncodedBatch:
    """The part of `FullTransformerBatch` that the `transformer` component uses."""

    doc_data: list[TransformerData]

    def unsplit_by_doc(self, gradients: list[list[Any]]) -> list[Any]:
        return [tensors[0][0] for tensors in gradients]


def wrap_vectors(vectors: Any) -> TransformerData:
    """Present (tokens, width) vectors as one window with one piece a token."""
    ones = np.ones(len(vectors), dtype="i")
    align: Any = np.arange(len(vectors), dtype="i")
    output = ModelOutput(last_hidden_state=vectors[None])
    return TransformerData(WordpieceBatch.empty(), output, Ragged(align, ones))  # type: ignore[arg-type]


@registry.architectures("spacy_propaganda.AdaptedEncoder.v1")
def build_encoder(
    name: str,
    revision: str | None = None,
    window: int = 128,
    rank: int = 32,
    frozen_layers: int = 0,
    width: int = 256,
) -> Model:
    """A frozen BERT-style model with adapters on all but its lowest `frozen_layers`."""
    network = Network(
        name=name,
        revision=revision,
        window=window,
        rank=rank,
        frozen_layers=frozen_layers,
        width=width,
    )
    shim = PyTorchShim(network, serialize_model=serialise, deserialize_model=deserialise)
    attrs = {"dropout_rate": 0.0}
    return Model("encoder", _forward, init=_init, dims={"nO": width}, shims=[shim], attrs=attrs)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.shims[0]._model.load_base(get_torch_default_device())


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[EncodedBatch, Callable]:
    # The shim's own call is bypassed: it would turn on the base model's slow dropout.
    network: Network = model.shims[0]._model
    network.dropout.set_rate(model.attrs["dropout_rate"])
    vectors: list[Any] = [model.ops.alloc2f(len(doc), network.width) for doc in docs]
    jobs = []
    for index, doc in enumerate(docs):
        words = Words.of(doc)
        jobs.append([(index, words.tokens[w.words], w) for w in network.cut(words)])
    # In prediction no pass mixes Docs, so that a result cannot depend on its neighbours.
    groups = [[job for doc_jobs in jobs for job in doc_jobs]] if is_train else jobs
    recorded = []
    for group in groups:
        group.sort(key=lambda job: len(job[2].ids))
        for start in range(0, len(group), WINDOWS_PER_PASS):
            batch = group[start : start + WINDOWS_PER_PASS]
            windows: list[Window] = [window for _, _, window in batch]
            with torch.set_grad_enabled(is_train):
                outputs = network(windows)
            for (index, tokens, _), output in zip(batch, outputs, strict=True):
                vectors[index][tokens] = torch2xp(output)
                if is_train:
                    recorded.append((index, tokens, output))

    def backprop(gradients: list[Any]) -> list[Doc]:
        if recorded:
            torch.autograd.backward(
                [output for _, _, output in recorded],
                [xp2torch(gradients[index][tokens]) for index, tokens, _ in recorded],
            )
        return docs

    return EncodedBatch([wrap_vectors(v) for v in vectors]), backprop
