"""What the tagger and the categorizer share: labels, gold spans and the update step."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..layout import Words, normalise
from ..spans import gold_spans, word_ranges

# A training window carries the fingerprint of its article in `user_data`, under this key.
ARTICLE_KEY = "propaganda_article"


def fingerprint(doc: Doc) -> str:
    """Identify the article that a Doc is, or is a window of, whatever its layout."""
    if ARTICLE_KEY in doc.user_data:
        return doc.user_data[ARTICLE_KEY]
    return hashlib.sha256(normalise(doc.text)[0].encode()).hexdigest()[:12]


class Head(TrainablePipe):
    """A component whose model listens to the encoder."""

    def __init__(self, vocab: Vocab, model: Model, name: str, *, spans_key: str) -> None:
        self.vocab, self.model, self.name, self.spans_key = vocab, model, name, spans_key
        self.cfg: dict[str, Any] = {"labels": [], "articles": []}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def articles(self) -> frozenset[str]:
        """The fingerprints of the articles that this head has been trained on."""
        return frozenset(self.cfg["articles"])

    def initial_bias(self) -> NDArray[np.float32]:
        raise NotImplementedError

    def select(self, words: Words, gold: NDArray[np.intp]) -> Any:
        """Return what the model is to read of one Doc in training."""
        raise NotImplementedError

    def gradient(
        self, logits: NDArray[np.float32], words: list[Words], golds: list[NDArray[np.intp]]
    ) -> tuple[float, NDArray]:
        """Return the loss of a batch, and its gradient with respect to the logits."""
        raise NotImplementedError

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Sequence[str] | None = None,
    ) -> None:
        groups = (eg.reference.spans.get(self.spans_key, []) for eg in get_examples())
        labels = labels or sorted({span.label_ for group in groups for span in group})
        if not labels:
            raise ValueError(f"The training data has no spans in doc.spans[{self.spans_key!r}].")
        self.cfg.update(labels=list(labels), articles=[])
        bias = self.initial_bias()
        output = self.model.get_ref("output")
        output.set_dim("nO", len(bias), force=True)
        for layer in self.model.layers:
            layer.initialize()
        output.set_param("b", self.model.ops.xp.asarray(bias))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [eg.predicted for eg in examples]
        if not any(len(doc) for doc in docs):
            return losses
        words = [Words.of(doc) for doc in docs]
        golds = [self._gold(eg.reference, w) for eg, w in zip(examples, words, strict=True)]
        selections = [self.select(*pair) for pair in zip(words, golds, strict=True)]
        set_dropout_rate(self.model, drop)
        # This runs on a batch with no spans too: the last listener starts the encoder's backprop.
        logits, backprop = self.model.begin_update((docs, selections))
        loss, gradient = self.gradient(self.model.ops.to_numpy(logits), words, golds)
        backprop(self.model.ops.xp.asarray(gradient, dtype="float32"))
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] += loss
        self.cfg["articles"] = sorted(self.articles | {fingerprint(e.reference) for e in examples})
        return losses

    def _gold(self, reference: Doc, words: Words) -> NDArray[np.intp]:
        """Return (spans, 3): first word, past last word, label index."""
        spans = gold_spans(reference, self.spans_key)
        if unknown := {span.label_ for span in spans} - set(self.labels):
            raise ValueError(f"{self.name} was not initialized with the labels {sorted(unknown)}.")
        ranges = word_ranges(words, spans)
        labels = np.array([self.labels.index(span.label_) for span in spans], dtype=np.intp)
        return np.column_stack([ranges, labels])
