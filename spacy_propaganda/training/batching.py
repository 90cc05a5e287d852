"""Batches of windows, cut afresh from the articles in each epoch."""

import random
from collections.abc import Callable, Iterable, Iterator

from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch, registry

from ..encoder.base import fetch_base
from ..encoder.windows import MAX_WORD_PIECES, WindowCutter
from ..layout import Words
from ..pipeline.head import ARTICLE_KEY, fingerprint
from ..spans import SPANS_KEY, word_ranges

# Windows are sorted by length within this many batches, which leaves almost no padding.
SORTED_BATCHES = 12


@registry.batchers("spacy_propaganda.WindowBatcher.v1")
def configure_batcher(
    name: str,
    revision: str | None = None,
    window: int = 128,
    size: int = 8,
    keep_empty: float = 0.5,
    spans_key: str = SPANS_KEY,
) -> Callable[[Iterable[Example]], Iterable[list[Example]]]:
    """Batch `size` windows at a time, keeping a share `keep_empty` of those with no span."""

    def batch_windows(articles: Iterable[Example]) -> list[list[Example]]:
        cut = WindowCutter(fetch_base(name, revision), window)
        windows = [
            (length, example)
            for article in articles
            for length, example in _cut_article(article, cut, spans_key)
            if example.reference.spans[spans_key] or random.random() < keep_empty
        ]
        random.shuffle(windows)
        batches = [
            [example for _, example in batch]
            for pool in minibatch(windows, size * SORTED_BATCHES)
            for batch in minibatch(sorted(pool, key=lambda pair: pair[0]), size)
        ]
        random.shuffle(batches)
        return batches

    return batch_windows


def _cut_article(article: Example, cut: WindowCutter, key: str) -> Iterator[tuple[int, Example]]:
    """Yield each window's length in pieces, and the window with the parts of spans inside it."""
    doc, words = article.predicted, Words.of(article.predicted)
    spans = list(article.reference.spans.get(key, []))
    ranges = word_ranges(words, spans).tolist()
    identity = fingerprint(article.reference)
    # A first window of random size moves the later cuts, so a sentence meets new contexts.
    for window in cut(words, first_room=random.randint(MAX_WORD_PIECES, cut.room)):
        positions = words.tokens[window.words].tolist()
        tokens = doc[positions[0] : positions[-1] + 1]
        texts, spaces = [t.text for t in tokens], [bool(t.whitespace_) for t in tokens]
        predicted, reference = Doc(doc.vocab, texts, spaces), Doc(doc.vocab, texts, spaces)
        parts = [
            (positions[max(first - window.first, 0) : max(last - window.first, 0)], span.label_)
            for (first, last), span in zip(ranges, spans, strict=True)
        ]
        reference.spans[key] = [
            Span(reference, part[0] - tokens.start, part[-1] + 1 - tokens.start, label)
            for part, label in parts
            if part
        ]
        reference.user_data[ARTICLE_KEY] = identity
        yield len(window.ids), Example(predicted, reference)
