"""`add_pipe("propaganda")`: the trained detector as one component of another pipeline."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..decoding import Candidate, join_overlapping
from ..layout import Words
from ..spans import SPANS_KEY, set_spans, word_ranges
from .context import Context
from .loading import find_component, load_pipeline
from .scorers import score_detection
from .tagger import Tagger


@Language.factory(
    "propaganda", assigns=["doc.spans"], default_config={"model": "default", "spans_key": SPANS_KEY}
)
def make_detector(nlp: Language, name: str, model: str, spans_key: str) -> "Detector":
    return Detector(load_pipeline(model), spans_key)


class Detector:
    """Works on a private Doc, so the host's tokens, sentences and `trf_data` stay its own."""

    def __init__(self, nlp: Language, spans_key: str) -> None:
        self.nlp, self.spans_key = nlp, spans_key
        self.tagger = find_component(nlp, Tagger)
        # The host has checked the length against its own limit.
        self.nlp.max_length = sys.maxsize

    @property
    def labels(self) -> tuple[str, ...]:
        return self.tagger.labels

    def __call__(self, doc: Doc) -> Doc:
        words = Words.of(doc)
        # The host's memory zones do not reach the private vocab.
        with self.nlp.memory_zone() if doc.vocab.in_memory_zone else nullcontext():  # type: ignore[attr-defined]
            private = self.nlp(doc.text)
            spans = private.spans[self.tagger.spans_key]
            # A span widens to the host's tokens where it ends inside one.
            ranges = word_ranges(words, spans).tolist()
            candidates = [
                Candidate(first, last, self.labels.index(span.label_), span._.propaganda_score)
                for span, (first, last) in zip(spans, ranges, strict=True)
            ]
        set_spans(doc, self.spans_key, words, join_overlapping(candidates), self.labels)
        return Context(self.spans_key)(doc)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_detection(examples, self.spans_key)
