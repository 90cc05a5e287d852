"""What the rest of an article says about a span. docs/features.md defines each feature."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from spacy.lang.en.stop_words import STOP_WORDS

from .layout import Words, is_word
from .quotes import find_quoted

Features = dict[str, float]


def describe(words: Words, ranges: NDArray[np.intp]) -> list[Features]:
    """Return the features of each span, given as a row (first word, past last word)."""
    if not len(ranges):
        return []
    lower = [form.lower() for form in words.forms]
    real = np.array([is_word(form) for form in lower], dtype=bool)
    content = real & np.array([form not in STOP_WORDS for form in lower], dtype=bool)
    stem = _stemmer()
    stems = [stem(form) for form in lower]
    stem_counts = Counter(stems)
    edges = np.r_[np.flatnonzero(words.opens_sentence), len(words)]
    sentences = np.column_stack(
        [
            edges[np.searchsorted(edges, ranges[:, 0], side="right") - 1],
            edges[np.searchsorted(edges, ranges[:, 1])],
        ]
    )
    real_before, quoted = np.r_[0, real.cumsum()], find_quoted(words)
    phrases = _occurrences(lower, real, ranges)
    gists = _occurrences(stems, content, ranges)
    # An offset pair that is given twice is still one place in the article.
    places = Counter(map(tuple, ranges.tolist()))
    keys = {(a, b): tuple(stems[i] for i in range(a, b) if content[i]) for a, b in places}
    key_counts = Counter(keys.values())
    spans_with_stem = Counter(stem for key in keys.values() for stem in set(key))
    inner, outer = _nesting(list(places))

    described = []
    for (first, last), sentence, phrase, gist in zip(
        ranges.tolist(), sentences, phrases, gists, strict=True
    ):
        own = [i for i in range(first, last) if real[i]]
        key = keys[first, last]
        in_article = [stem_counts[stem] for stem in key] or [0]
        in_spans = [spans_with_stem[stem] - 1 for stem in key] or [0]
        described.append(
            {
                "article_one_word_counter": stem_counts[stems[own[0]]] if len(own) == 1 else 0,
                "article_span_sentence_counter": len(phrase) - 1 if len(own) > 1 else 0,
                "span_word_length": len(own),
                "word_count_span_sent": int(np.diff(np.searchsorted(phrase, sentence))[0]),
                "word_resemble_factor": len(own) / max(len({lower[i] for i in own}), 1),
                "stems_earlier": int(np.searchsorted(gist, first)),
                "stems_later": len(gist) - int(np.searchsorted(gist, last)),
                "rarest_stem_count": min(in_article),
                "commonest_stem_count": max(in_article),
                "spans_with_same_stems": key_counts[key] - 1 if key else 0,
                "spans_with_rarest_stem": min(in_spans),
                "spans_with_commonest_stem": max(in_spans),
                "inside_span": int((first, last) in inner),
                "around_span": int((first, last) in outer),
                "sentence_share": len(own) / max(int(np.diff(real_before[sentence])[0]), 1),
                "quoted": int(quoted[own or slice(first, last)].all()),
            }
        )
    return described


@cache
def _stemmer() -> Callable[[str], str]:
    # NLTK is slow to import, and spaCy imports this module for every pipeline.
    from nltk.stem.porter import PorterStemmer

    stem = lru_cache(maxsize=2**16)(PorterStemmer().stem)
    # The stemmer's time grows faster than a word's length, and no English word is this long.
    return lambda form: stem(form) if len(form) < 50 else form


def _occurrences(
    forms: Sequence[str], counted: NDArray[np.bool_], ranges: NDArray[np.intp]
) -> list[NDArray[np.intp]]:
    """For each range, the sorted word indices at which its sequence of counted forms starts.

    A rolling hash serves all ranges of one length in one pass over the article.
    """
    indices = np.flatnonzero(counted)
    codes: dict[str, int] = {}
    sequence = [codes.setdefault(forms[index], len(codes)) for index in indices.tolist()]
    values = np.random.default_rng(0).integers(2**64, size=len(codes), dtype=np.uint64)[sequence]
    base = 0x9E3779B97F4A7C15
    powers, inverses = (
        np.full(len(values), factor, dtype=np.uint64).cumprod()
        for factor in (base, pow(base, -1, 2**64))
    )
    sums = np.r_[np.uint64(0), (values * powers).cumsum()]
    by_length = defaultdict(list)
    for row, (start, end) in enumerate(np.searchsorted(indices, ranges).tolist()):
        if end > start:
            by_length[end - start].append((row, start))
    found = [indices[:0]] * len(ranges)
    for length, rows in by_length.items():
        hashes = (sums[length:] - sums[:-length]) * inverses[: len(sums) - length]
        hits = np.flatnonzero(np.isin(hashes, hashes[[start for _, start in rows]]))
        hits = hits[np.argsort(hashes[hits], kind="stable")]
        ordered, starts = hashes[hits], indices[hits]
        for row, start in rows:
            low = np.searchsorted(ordered, hashes[start])
            found[row] = starts[low : np.searchsorted(ordered, hashes[start], side="right")]
    return found


def _nesting(places: list[tuple[int, ...]]) -> tuple[set, set]:
    """Return the places that lie inside another, and those that hold another."""
    ordered = sorted(places, key=lambda place: (place[0], -place[1]))
    ends = np.array([place[1] for place in ordered])
    inner = np.flatnonzero(ends[1:] <= np.maximum.accumulate(ends)[:-1]) + 1
    outer = np.flatnonzero(ends[:-1] >= np.minimum.accumulate(ends[::-1])[::-1][1:])
    return {ordered[i] for i in inner}, {ordered[i] for i in outer}
