"""Technique classification (TC): the offsets are given, and the pipeline names the techniques."""

from collections import Counter
from collections.abc import Iterable
from operator import index
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Span
from spacy.training import Example

from ..scoring import Fragment, score_tc
from ..spans import gold_spans, set_group, to_fragments
from .scorers import to_spacy
from .tagger import Tagger
from .tokenizer import with_spans


@runtime_checkable
class Judge(Protocol):
    """A component with an opinion on labels. The pipeline's last one decides."""

    spans_key: str

    @property
    def labels(self) -> tuple[str, ...]: ...

    def judge(self, spans: list[Span]) -> NDArray: ...


def classify(nlp: Language, text: str, offsets: Iterable[tuple[int, int]]) -> list[Span]:
    """Return one labelled Span for each (start_char, end_char) pair, in the order given.

    A pair that is given n times gets its n likeliest techniques. Give all of an article's pairs in
    one call: each span is judged among the others.
    """
    judge = _last_judge(nlp)
    pairs = [(index(start), index(end)) for start, end in offsets]
    for (start, end), count in Counter(pairs).items():
        if not 0 <= start < end <= len(text):
            raise ValueError(f"{start}-{end} is not a span of a text of {len(text)} characters.")
        if count > len(judge.labels):
            raise ValueError(
                f"{start}-{end} is given {count} times, but there are {len(judge.labels)} labels."
            )
    if not pairs:
        return []
    doc = with_spans(nlp.make_doc(text), judge.spans_key, [(*pair, "") for pair in pairs])
    for _, component in nlp.pipeline:
        # The stacker would join and sort the spans. Only its opinion is wanted.
        if not isinstance(component, Tagger) and not getattr(component, "relabels", False):
            doc = component(doc)
    given = list(doc.spans[judge.spans_key])
    seen: Counter[tuple[int, int]] = Counter()
    spans, scores = [], []
    for pair, span, row in zip(pairs, given, judge.judge(given), strict=True):
        label = np.argsort(-row)[seen[pair]]
        seen[pair] += 1
        spans.append(Span(doc, span.start, span.end, judge.labels[label]))
        scores.append(np.exp(row[label]))
    set_group(doc, judge.spans_key, spans, scores)
    return spans


def score_classification(
    nlp: Language, judge: Judge, examples: Iterable[Example]
) -> dict[str, Any]:
    """TC is scored on the gold offsets, which takes a second run of the pipeline."""
    if judge is not _last_judge(nlp):
        return {}
    gold: list[Fragment] = []
    predicted: list[Fragment] = []
    for number, example in enumerate(examples):
        fragments = to_fragments(str(number), gold_spans(example.reference, judge.spans_key))
        spans = classify(nlp, example.reference.text, [(f.start, f.end) for f in fragments])
        gold += fragments
        predicted += to_fragments(str(number), spans)
    return to_spacy(score_tc(gold, predicted), judge.spans_key, "tc")


def _last_judge(nlp: Language) -> Judge:
    for _, component in reversed(nlp.pipeline):
        if isinstance(component, Judge):
            return component
    raise ValueError(
        'This pipeline has no propaganda_categorizer. Use spacy.load("en_propaganda") to classify.'
    )
