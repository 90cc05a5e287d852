"""The two heads that listen to the shared encoder."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.layers import TransformerListener
from thinc.api import Gelu, Linear, Model, chain, zero_init

from .encoder.architecture import wrap_vectors

# A span's length in words reaches the span head as a step for each of these that it exceeds.
LENGTH_STEPS = (1, 2, 3, 4, 6, 9, 14, 22, 35)


@registry.architectures("spacy_propaganda.TokenHead.v1")
def build_token_head(width: int, upstream: str = "*") -> Model:
    """Maps (docs, token indices for each) to (tokens, outputs) logits."""
    output = Linear(nI=width, init_W=zero_init)
    return _head(_listen(_select_tokens, width, upstream), output)


@registry.architectures("spacy_propaganda.SpanHead.v1")
def build_span_head(width: int, hidden: int = 256, upstream: str = "*") -> Model:
    """Maps (docs, for each a list of spans as token indices) to (spans, labels) logits."""
    layer = Gelu(hidden, 3 * width + len(LENGTH_STEPS), dropout=0.0)
    return _head(_listen(_pool_spans, width, upstream), layer, Linear(nI=hidden, init_W=zero_init))


def _head(*layers: Model) -> Model:
    model: Model = chain(*layers)
    model.set_ref("output", layers[-1])
    return model


def _listen(gather: Callable, width: int, upstream: str) -> Model:
    listener = TransformerListener(upstream)
    return Model("listen", _forward, layers=[listener], attrs={"gather": gather, "width": width})


def _forward(model: Model, inputs: tuple[list[Doc], list], is_train: bool) -> tuple[Any, Callable]:
    docs, selections = inputs
    if is_train:
        encoded, to_encoder = model.layers[0](docs, is_train)
    else:
        # The listener itself would put zeros in place of missing vectors.
        encoded = [getattr(doc._, "trf_data", None) for doc in docs]
        if any(data is None for data in encoded):
            raise ValueError("The `transformer` component must run before the propaganda heads.")
    # The `transformer` component gives no array for a batch of empty Docs.
    nothing = model.ops.alloc3f(1, 0, model.attrs["width"])
    vectors = [data.model_output.get("last_hidden_state", nothing)[0] for data in encoded]
    xp = model.ops.xp
    rows, scatters = zip(
        *(model.attrs["gather"](xp, *pair) for pair in zip(vectors, selections, strict=True)),
        strict=True,
    )

    def backprop(d_rows: Any) -> Any:
        parts = xp.split(d_rows, np.cumsum([len(part) for part in rows])[:-1].tolist())
        return to_encoder([wrap_vectors(f(d)) for f, d in zip(scatters, parts, strict=True)])

    return rows[0] if len(rows) == 1 else xp.concatenate(rows), backprop


def _select_tokens(xp: Any, vectors: Any, tokens: Any) -> tuple[Any, Callable]:
    def scatter(d_rows: Any) -> Any:
        d_vectors = xp.zeros_like(vectors)
        d_vectors[tokens] = d_rows
        return d_vectors

    return vectors[tokens], scatter


def _pool_spans(xp: Any, vectors: Any, spans: list) -> tuple[Any, Callable]:
    """Describe each span by its first word, its last, their mean and its length."""
    width = vectors.shape[1]
    steps = xp.asarray(LENGTH_STEPS)
    rows = xp.empty((len(spans), 3 * width + len(steps)), dtype="f")
    for row, tokens in zip(rows, spans, strict=True):
        inside = vectors[tokens]
        row[:] = xp.concatenate([inside[0], inside[-1], inside.mean(axis=0), len(tokens) > steps])

    def scatter(d_rows: Any) -> Any:
        d_vectors = xp.zeros_like(vectors)
        for d_row, tokens in zip(d_rows, spans, strict=True):
            d_first, d_last, d_mean = d_row[: 3 * width].reshape(3, width)
            d_vectors[tokens[0]] += d_first
            d_vectors[tokens[-1]] += d_last
            d_vectors[tokens] += d_mean / len(tokens)
        return d_vectors

    return rows, scatter
