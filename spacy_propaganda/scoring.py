"""The measures of SemEval-2020 Task 11 (SI, TC) and NLP4IF 2019 (FLC, SLC)."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from .techniques import TECHNIQUES

Scores = dict[str, Any]


class Fragment(NamedTuple):
    article: str
    start: int
    end: int
    label: str = ""


def score_si(gold: Iterable[Fragment], predicted: Iterable[Fragment]) -> Scores:
    """Partial-overlap precision, recall and F1, with labels ignored."""
    return _overlap_scores(
        merge(Fragment(*f[:3]) for f in gold), merge(Fragment(*f[:3]) for f in predicted)
    )


def score_flc(gold: Iterable[Fragment], predicted: Iterable[Fragment]) -> Scores:
    """Partial-overlap precision, recall and F1, where only equal labels overlap."""
    return _with_techniques(_overlap_scores, merge(gold), merge(predicted))


def score_tc(gold: Iterable[Fragment], predicted: Iterable[Fragment]) -> Scores:
    """Micro F1 of the labels given to the gold offsets, in any order for a repeated pair."""
    gold, predicted = list(gold), list(predicted)
    asked, answered = Counter(f[:3] for f in gold), Counter(f[:3] for f in predicted)
    for place in (asked - answered) + (answered - asked):
        raise ValueError(
            "TC needs one prediction for each gold row, but article {} at {}-{} has ".format(*place)
            + f"{asked[place]} gold and {answered[place]} predicted."
        )
    return _with_techniques(_exact_scores, gold, predicted)


def score_slc(
    gold: Iterable[Fragment], predicted: Iterable[Fragment], sentences: Iterable[Fragment]
) -> Scores:
    """Precision, recall and F1 of the sentences that a span touches."""
    ordered = sorted(sentences)
    ends = [(sentence.article, sentence.end) for sentence in ordered]

    def touched(fragments: Iterable[Fragment]) -> list[Fragment]:
        found = set()
        for article, start, end, _ in fragments:
            index = bisect_right(ends, (article, start))
            while index < len(ordered) and ordered[index][:2] < (article, end):
                found.add(ordered[index])
                index += 1
        return list(found)

    return _exact_scores(touched(gold), touched(predicted))


TASKS = {"si": score_si, "tc": score_tc, "flc": score_flc}


def check_comparable(gold: Sequence[Fragment], predicted: Sequence[Fragment]) -> None:
    """Refuse files whose low score would come from a mix-up and not from the predictions."""
    if not gold:
        raise ValueError("The gold file has no spans.")
    if predicted and {f.article for f in gold}.isdisjoint(f.article for f in predicted):
        raise ValueError(
            "No article id is in both files: the gold file has ids such as "
            f"{gold[0].article!r}, the predictions such as {predicted[0].article!r}."
        )
    known = {"", *TECHNIQUES, *(f.label for f in gold)}
    if unknown := sorted({f.label for f in predicted} - known):
        raise ValueError(f"The predicted label {unknown[0]!r} is not a technique or a gold label.")


def merge(fragments: Iterable[Fragment]) -> list[Fragment]:
    """Join fragments of one label that share a character. Fragments that only meet stay apart."""
    merged: list[Fragment] = []
    for fragment in sorted(fragments, key=_start):
        if merged and _start(fragment) < _end(merged[-1]):
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, fragment.end))
        else:
            merged.append(fragment)
    return merged


def _start(fragment: Fragment) -> tuple[str, str, int]:
    return fragment.article, fragment.label, fragment.start


def _end(fragment: Fragment) -> tuple[str, str, int]:
    return fragment.article, fragment.label, fragment.end


def _overlap_scores(gold: Sequence[Fragment], predicted: Sequence[Fragment]) -> Scores:
    """Both sides come from `merge`, so one sweep meets every overlapping pair."""
    precise = recalled = 0.0
    i = j = 0
    while i < len(gold) and j < len(predicted):
        truth, guess = gold[i], predicted[j]
        if _start(truth) < _end(guess) and _start(guess) < _end(truth):
            shared = min(truth.end, guess.end) - max(truth.start, guess.start)
            precise += shared / (guess.end - guess.start)
            recalled += shared / (truth.end - truth.start)
        if _end(truth) < _end(guess):
            i += 1
        else:
            j += 1
    return _scores(precise, len(predicted), recalled, len(gold))


def _exact_scores(gold: Sequence[Fragment], predicted: Sequence[Fragment]) -> Scores:
    right = (Counter(gold) & Counter(predicted)).total()
    return _scores(right, len(predicted), right, len(gold))


def _scores(precise: float, predicted: int, recalled: float, support: int) -> Scores:
    precision = precise / predicted if predicted else 0.0
    recall = recalled / support if support else 0.0
    f1 = 2 * precision * recall / (precision + recall) if precision else 0.0
    return {"precision": precision, "recall": recall, "f1": f1, "support": support}


def _with_techniques(
    measure: Callable[[Sequence[Fragment], Sequence[Fragment]], Scores],
    gold: Sequence[Fragment],
    predicted: Sequence[Fragment],
) -> Scores:
    sides: dict[str, tuple[list[Fragment], list[Fragment]]] = defaultdict(lambda: ([], []))
    for side, fragments in enumerate((gold, predicted)):
        for fragment in fragments:
            sides[fragment.label][side].append(fragment)
    techniques = {label: measure(*sides[label]) for label in sorted(sides)}
    return {**measure(gold, predicted), "per_technique": techniques}
