"""How findings are kept on a Doc: the span group, and the `Span._` attributes.

spaCy keys a `Span._` value by offsets alone, so two labels on the same words share one. Scores
are therefore stored as a dict by label, which also survives `Doc.from_docs` and `to_json`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, SpanGroup

from .layout import Words
from .scoring import Fragment

SPANS_KEY = "propaganda"
_STORED = ("propaganda_scores", "propaganda_features", "propaganda_logits", "propaganda_quoted")


class Finding(NamedTuple):
    start: int  # in tokens
    end: int
    label: str
    score: float


def _get_score(span: Span) -> float | None:
    return (span._.propaganda_scores or {}).get(span.label_)


for _name in _STORED:
    Span.set_extension(_name, default=None, force=True)
Span.set_extension("propaganda_score", getter=_get_score, force=True)


def set_findings(doc: Doc, key: str, findings: Iterable[Finding]) -> None:
    """Make `findings` the group, sorted by position, and forget the spans that they replace."""
    ordered = sorted(findings)
    kept = {finding[:2] for finding in ordered}
    for old in doc.spans.get(key, []):
        for name in ("propaganda_scores",) if (old.start, old.end) in kept else _STORED:
            doc.user_data.pop(("._.", name, old.start_char, old.end_char), None)
    spans = [Span(doc, *finding[:3]) for finding in ordered]
    # Rounding hides the last digits, which vary with the number of threads.
    scores = [round(float(finding.score), 4) for finding in ordered]
    for span, score in zip(spans, scores, strict=True):
        span._.propaganda_scores = {**(span._.propaganda_scores or {}), span.label_: score}
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"scores": scores}, spans=spans)


def word_ranges(words: Words, spans: Iterable[Span]) -> NDArray[np.intp]:
    """Return each span's first word and the one past its last."""
    return words.locate((span.start_char, span.end_char) for span in spans)


def to_fragments(article: str, spans: Iterable[Span]) -> list[Fragment]:
    return [Fragment(article, span.start_char, span.end_char, span.label_) for span in spans]
