"""From the tagger's probabilities for each word to labelled spans."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .phrases import Phrases

# The tagger's outputs for a word: these three, then one for each label.
INSIDE, FIRST, LAST = range(3)
LABELS = 3
# How many words an edge may move to the likeliest first or last word of a span.
_EDGE_REACH = 2


class Candidate(NamedTuple):
    first: int  # in words
    last: int  # past the last word
    label: int
    score: float


def decode(
    probabilities: NDArray[np.float32], phrases: Phrases, *, threshold: float, grow: float
) -> list[Candidate]:
    """Open a span where a label passes `threshold`; grow it while above `grow` times that.

    Each label is decoded apart, so spans of different labels may overlap.
    """
    labels = probabilities[:, LABELS:]
    # Where the tagger sees propaganda but wavers between techniques, no label is high. INSIDE
    # is, and lifts the leading label halfway (in logarithms) to its own level.
    leading = labels.max(axis=1, keepdims=True).clip(min=1e-9)
    strengths = labels * np.sqrt(probabilities[:, [INSIDE]] / leading)
    paragraphs = phrases.words.opens_paragraph.cumsum()
    breaks = phrases.words.opens_paragraph[1:]
    candidates = []
    for label, strength in enumerate(strengths.T):
        above = strength >= threshold * grow
        linked = above[:-1] & above[1:] & ~breaks
        firsts = np.flatnonzero(above & ~np.r_[False, linked])
        lasts = np.flatnonzero(above & ~np.r_[linked, False]) + 1
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            peak = first + int(strength[first:last].argmax())
            if strength[peak] < threshold:
                continue
            # Both edges stay in the peak's paragraph, and on their own side of it.
            low, high = np.searchsorted(paragraphs, paragraphs[peak] + np.arange(2)).tolist()
            first = _best_near(probabilities[:, FIRST], first, low, peak + 1)
            last = _best_near(probabilities[:, LAST], last - 1, peak, high) + 1
            if phrase := phrases.fit(first, last):
                score = float(strength[slice(*phrase)].max())
                if score >= threshold * grow:
                    candidates.append(Candidate(*phrase, label, min(score, 1.0)))
    return join_overlapping(candidates)


def _best_near(chances: NDArray[np.float32], edge: int, low: int, high: int) -> int:
    near = range(max(low, edge - _EDGE_REACH), min(high, edge + _EDGE_REACH + 1))
    return max(near, key=lambda index: (chances[index], index == edge))


def join_overlapping(candidates: list[Candidate]) -> list[Candidate]:
    """Make one span of those that overlap and have one label, and keep their best score."""
    joined: list[Candidate] = []
    for new in sorted(candidates, key=lambda candidate: (candidate.label, candidate.first)):
        if joined and (old := joined[-1]).label == new.label and new.first < old.last:
            joined[-1] = old._replace(last=max(old.last, new.last), score=max(old.score, new.score))
        else:
            joined.append(new)
    return sorted(joined)
