"""The token tagger: it finds the spans, and proposes a technique for each."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..decoding import FIRST, INSIDE, LABELS, LAST, decode
from ..layout import Words
from ..phrases import Phrases
from ..scoring import Fragment, score_flc, score_si
from ..spans import SPANS_KEY, set_spans, to_fragments
from .head import Head
from .scorers import score_detection

Prediction = tuple[Phrases, NDArray[np.float32]]

_THRESHOLDS = np.arange(10, 90, 4) / 100
_GROWS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)


@Language.factory(
    "propaganda_tagger",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_propaganda.TokenHead.v1", "width": 256},
        "spans_key": SPANS_KEY,
        "threshold": None,
        "grow": None,
    },
    default_score_weights={
        f"{SPANS_KEY}_si_f": 0.5,
        f"{SPANS_KEY}_flc_f": 0.5,
        f"{SPANS_KEY}_slc_f": 0.0,
    },
)
def make_tagger(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    threshold: float | None,
    grow: float | None,
) -> "Tagger":
    return Tagger(nlp.vocab, model, name, spans_key=spans_key, threshold=threshold, grow=grow)


class Tagger(Head):
    """`threshold` and `grow` are those of `decode`. Left out, they are the tuned ones."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        threshold: float | None,
        grow: float | None,
    ) -> None:
        super().__init__(vocab, model, name, spans_key=spans_key)
        given = {"threshold": threshold, "grow": grow}
        self.chosen = {name: value for name, value in given.items() if value is not None}
        for setting, value in self.chosen.items():
            if not 0 < value <= 1:
                raise ValueError(f"{setting} must be above 0 and at most 1, not {value}.")
        self.cfg["tuned"] = {"threshold": 0.45, "grow": 0.5}

    def initial_bias(self) -> NDArray[np.float32]:
        # Few words are marked, and starting there spares the first steps from learning it.
        return np.array([-1.7, -3.5, -3.5] + [-4.3] * len(self.labels), dtype=np.float32)

    def select(self, words: Words, gold: NDArray[np.intp]) -> Any:
        return words.tokens

    def gradient(
        self, logits: NDArray[np.float32], words: list[Words], golds: list[NDArray[np.intp]]
    ) -> tuple[float, NDArray]:
        targets, weights = np.zeros_like(logits), np.ones_like(logits)
        offset = 0
        for doc_words, gold in zip(words, golds, strict=True):
            for first, last, label in gold + [offset, offset, 0]:
                cells = np.s_[first:last, [INSIDE, LABELS + label]]
                targets[cells] = targets[first, FIRST] = targets[last - 1, LAST] = 1
                # The measures count spans, not words, so a short span's words matter more.
                weights[cells] = np.maximum(weights[cells], 3 / np.sqrt(last - first))
            offset += len(doc_words)
        weights /= max(len(logits), 1)
        loss = weights * (np.logaddexp(0, logits) - targets * logits)
        return float(loss.sum()), weights * (expit(logits) - targets)

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """Return each Doc's words, and their (words, outputs) probabilities."""
        predictions = []
        for doc in docs:
            words = Words.of(doc)
            logits = self.model.ops.to_numpy(self.model.predict(([doc], [words.tokens])))
            predictions.append((Phrases(words), expit(logits)))
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Prediction]) -> None:
        for doc, (phrases, probabilities) in zip(docs, predictions, strict=True):
            candidates = decode(probabilities, phrases, **self.cfg["tuned"] | self.chosen)
            set_spans(doc, self.spans_key, phrases.words, candidates, self.labels)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_detection(examples, self.spans_key)

    def tune(self, references: Sequence[Doc], predictions: Sequence[Prediction]) -> None:
        """Choose the decoding settings with the best sum of SI and FLC F1 on held-out articles."""
        from scipy.ndimage import uniform_filter

        gold = [
            fragment
            for number, doc in enumerate(references)
            for fragment in to_fragments(str(number), doc.spans.get(self.spans_key, []))
        ]

        def measure(threshold: float, grow: float) -> float:
            found = [
                Fragment(str(number), *phrases.words.extent(first, last), self.labels[label])
                for number, (phrases, output) in enumerate(predictions)
                for first, last, label, _ in decode(output, phrases, threshold=threshold, grow=grow)
            ]
            return score_si(gold, found)["f1"] + score_flc(gold, found)["f1"]

        grid = np.array(
            [[measure(threshold, grow) for grow in _GROWS] for threshold in _THRESHOLDS]
        )
        # The middle of a good region holds on other articles better than its sharpest peak.
        row, column = np.unravel_index(uniform_filter(grid, 3).argmax(), grid.shape)
        self.cfg["tuned"] = {"threshold": float(_THRESHOLDS[row]), "grow": _GROWS[column]}
