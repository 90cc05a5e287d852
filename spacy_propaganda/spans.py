"""How findings are kept on a Doc: the span group, and the `Span._` attributes.

spaCy keys a `Span._` value by offsets alone, so two labels on the same words share one. Scores
are therefore stored as a dict by label, which also survives `Doc.from_docs` and `to_json`.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, SpanGroup

from .decoding import Candidate
from .layout import Words, normalise
from .scoring import Fragment

SPANS_KEY = "propaganda"
_STORED = ("propaganda_scores", "propaganda_features", "propaganda_logits", "propaganda_quoted")


def _get_score(span: Span) -> float | None:
    return (span._.propaganda_scores or {}).get(span.label_)


for _name in _STORED:
    Span.set_extension(_name, default=None, force=True)
Span.set_extension("propaganda_score", getter=_get_score, force=True)


def set_spans(
    doc: Doc, key: str, words: Words, candidates: Iterable[Candidate], labels: Sequence[str]
) -> None:
    """Make `candidates` the group, sorted by position, and forget the spans that they replace."""
    ordered = sorted(candidates)
    spans = [
        Span(doc, words.tokens[first], words.tokens[last - 1] + 1, labels[label])
        for first, last, label, _ in ordered
    ]
    kept = {(span.start, span.end) for span in spans}
    for old in doc.spans.get(key, []):
        for name in ("propaganda_scores",) if (old.start, old.end) in kept else _STORED:
            forget(doc, name, old.start_char, old.end_char)
    set_group(doc, key, spans, [candidate.score for candidate in ordered])


def set_group(doc: Doc, key: str, spans: list[Span], scores: Iterable[float]) -> None:
    # Rounding hides the last digits, which vary with the number of threads.
    scores = [round(float(score), 4) for score in scores]
    for span, score in zip(spans, scores, strict=True):
        span._.propaganda_scores = {**(span._.propaganda_scores or {}), span.label_: score}
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"scores": scores}, spans=spans)


def forget(doc: Doc, attribute: str, start: int | None = None, end: int | None = None) -> None:
    """Remove the value of an extension attribute of the Doc, or of its span at these offsets."""
    stored: dict[Any, Any] = doc.user_data
    stored.pop(("._.", attribute, start, end), None)


def read_table(spans: Iterable[Span], attribute: str, columns: Sequence[str]) -> NDArray:
    """Gather a `Span._` attribute that holds a dict into a (spans, columns) array."""
    rows = [span._.get(attribute) for span in spans]
    if None in rows:
        raise ValueError(f"span._.{attribute} is not set: its component is missing or disabled.")
    return np.array([[row[name] for name in columns] for row in rows]).reshape(-1, len(columns))


def word_ranges(words: Words, spans: Iterable[Span]) -> NDArray[np.intp]:
    """Return each span's first word and the one past its last."""
    return words.locate((span.start_char, span.end_char) for span in spans)


def gold_spans(reference: Doc, key: str) -> list[Span]:
    """Return the spans that can be classified: one of nothing but space cannot."""
    return [span for span in reference.spans.get(key, []) if normalise(span.text)[0]]


def to_fragments(article: str, spans: Iterable[Span]) -> list[Fragment]:
    return [Fragment(article, span.start_char, span.end_char, span.label_) for span in spans]
