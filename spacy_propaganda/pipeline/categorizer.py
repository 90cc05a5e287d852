"""The span categorizer: it reads each span in its context, and gives it a logit a technique."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ..layout import Words
from ..spans import SPANS_KEY, forget, read_table, word_ranges
from .classification import score_classification
from .head import Head

# The pooled vectors of this many spans are held at a time.
_SPANS_PER_PASS = 1024


@Language.factory(
    "propaganda_categorizer",
    assigns=["span._.propaganda_logits"],
    default_config={
        "model": {"@architectures": "spacy_propaganda.SpanHead.v1", "width": 256},
        "spans_key": SPANS_KEY,
        "loss_weight": 0.5,
        "release_vectors": True,
    },
    default_score_weights={f"{SPANS_KEY}_tc_f": 0.5},
)
def make_categorizer(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    loss_weight: float,
    release_vectors: bool,
) -> "Categorizer":
    return Categorizer(
        nlp,
        model,
        name,
        spans_key=spans_key,
        loss_weight=loss_weight,
        release_vectors=release_vectors,
    )


class Categorizer(Head):
    """As the encoder's last listener, it drops `doc._.trf_data` if `release_vectors` is set."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        spans_key: str,
        loss_weight: float,
        release_vectors: bool,
    ) -> None:
        super().__init__(nlp.vocab, model, name, spans_key=spans_key)
        self.nlp, self.loss_weight, self.release_vectors = nlp, loss_weight, release_vectors

    def initial_bias(self) -> NDArray[np.float32]:
        return np.zeros(len(self.labels), dtype=np.float32)

    def select(self, words: Words, gold: NDArray[np.intp]) -> Any:
        return [words.tokens[first:last] for first, last in gold[:, :2]]

    def gradient(
        self, logits: NDArray[np.float32], words: list[Words], golds: list[NDArray[np.intp]]
    ) -> tuple[float, NDArray]:
        targets = np.eye(len(self.labels))[np.concatenate(golds)[:, 2]]
        log_probabilities = log_softmax(logits, axis=1) if len(logits) else logits
        # Dividing by the Docs too keeps a batch's only span from dominating a step.
        weight = self.loss_weight / max(len(logits), 2 * len(words))
        loss = -weight * float((targets * log_probabilities).sum())
        return loss, weight * (np.exp(log_probabilities) - targets)

    def predict(self, docs: Iterable[Doc]) -> list[list[list[float]]]:
        """Return the logits of each span of each Doc."""
        predictions = []
        for doc in docs:
            words = Words.of(doc)
            ranges = word_ranges(words, doc.spans.get(self.spans_key, []))
            for index in np.flatnonzero(ranges[:, 0] >= ranges[:, 1]):
                span = doc.spans[self.spans_key][index]
                raise ValueError(f"The span at {span.start_char}-{span.end_char} is blank.")
            logits = []
            for start in range(0, len(ranges), _SPANS_PER_PASS):
                selection = self.select(words, ranges[start : start + _SPANS_PER_PASS])
                logits += self.model.predict(([doc], [selection])).tolist()
            predictions.append(logits)
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[list[float]]]) -> None:
        for doc, logits in zip(docs, predictions, strict=True):
            for span, row in zip(doc.spans.get(self.spans_key, []), logits, strict=True):
                span._.propaganda_logits = dict(zip(self.labels, row, strict=True))
            if self.release_vectors:
                forget(doc, "trf_data")

    def judge(self, spans: list[Span]) -> NDArray:
        """Return the (spans, labels) log probabilities of spans that this component has read."""
        return log_softmax(read_table(spans, "propaganda_logits", self.labels), axis=1)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_classification(self.nlp, self, examples)
