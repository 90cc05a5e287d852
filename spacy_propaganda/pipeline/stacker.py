"""The stacker: it weighs the categorizer's logits and the article context, and sets the labels."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..decoding import Candidate, join_overlapping
from ..layout import Words
from ..spans import SPANS_KEY, read_table, set_spans, word_ranges
from ..stacking import Weights, apply_head, apply_logistic
from .classification import score_classification
from .context import Context
from .holdout import fit_stacker


@Language.factory(
    "propaganda_stacker",
    requires=["doc.spans", "span._.propaganda_logits", "span._.propaganda_features"],
    assigns=["doc.spans"],
    default_config={"spans_key": SPANS_KEY, "proposal_weight": 2.0},
    default_score_weights={f"{SPANS_KEY}_tc_f": 0.5},
)
def make_stacker(nlp: Language, name: str, spans_key: str, proposal_weight: float) -> "Stacker":
    return Stacker(nlp, name, spans_key=spans_key, proposal_weight=proposal_weight)


class Stacker(Pipe):
    """`proposal_weight` is the head start, in log odds, of the label that the tagger proposed."""

    relabels = True

    def __init__(self, nlp: Language, name: str, *, spans_key: str, proposal_weight: float) -> None:
        self.nlp, self.name = nlp, name
        self.spans_key, self.proposal_weight = spans_key, proposal_weight
        self.cfg: dict[str, list[str]] = {"labels": [], "features": []}
        self.weights: Weights = {}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    def __call__(self, doc: Doc) -> Doc:
        words = Words.of(doc)
        candidates, evidence = self.relabel(words, list(doc.spans.get(self.spans_key, [])))
        scores = np.exp(apply_logistic(self.weights["calibration"], evidence)[:, 1])
        scored = [c._replace(score=score) for c, score in zip(candidates, scores, strict=True)]
        joined = join_overlapping(scored)
        set_spans(doc, self.spans_key, words, joined, self.labels)
        if len(joined) < len(scored):
            # The spans that the features count have changed.
            Context(self.spans_key)(doc)
        return doc

    def judge(self, spans: list[Span]) -> NDArray:
        """Return the (spans, labels) log probabilities of spans with logits and features."""
        if not self.weights:
            raise ValueError(f"{self.name} has not been fitted. Train it with configs/stack.cfg.")
        return apply_head(self.weights, *self.read_inputs(spans))

    def read_inputs(self, spans: list[Span]) -> tuple[NDArray, NDArray]:
        return (
            read_table(spans, "propaganda_logits", self.labels),
            read_table(spans, "propaganda_features", self.cfg["features"]),
        )

    def relabel(self, words: Words, spans: list[Span]) -> tuple[list[Candidate], NDArray]:
        """Return the tagger's spans under their final labels, and the evidence for their scores."""
        candidates, evidence = [], []
        ranges = word_ranges(words, spans).tolist()
        for span, (first, last), row in zip(spans, ranges, self.judge(spans), strict=True):
            proposed = np.array(self.labels) == span.label_
            label = int((row + self.proposal_weight * proposed).argmax())
            peak = span._.propaganda_score or 0.5
            candidates.append(Candidate(first, last, label, peak))
            evidence.append([peak, row[label], proposed[label], np.log(last - first)])
        return candidates, np.array(evidence).reshape(-1, 4)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        strength: float = 30.0,
        tune_tagger: bool = True,
    ) -> None:
        """Fit the stacker. Its problems are convex, so it takes no steps in the training loop."""
        references = [example.reference for example in get_examples()]
        fit_stacker(self, nlp or self.nlp, references, strength=strength, tune_tagger=tune_tagger)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_classification(self.nlp, self, examples)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        weights = {name: array.tolist() for name, array in self.weights.items()}
        return srsly.json_dumps({**self.cfg, "weights": weights}).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Stacker":
        stored: Any = srsly.json_loads(data)
        self.weights = {name: np.array(values) for name, values in stored.pop("weights").items()}
        self.cfg = stored
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, "model.json").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Stacker":
        return self.from_bytes(Path(path, "model.json").read_bytes())
