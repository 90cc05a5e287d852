"""The official measures under spaCy's names: `propaganda_si_f`, `propaganda_tc_per_type`, ..."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..scoring import Fragment, Scores, score_flc, score_si, score_slc
from ..spans import to_fragments

TASK_NAMES = ("si", "tc", "flc", "slc")
_SHORT = {"precision": "p", "recall": "r", "f1": "f", "support": "support"}


def score_detection(examples: Iterable[Example], key: str) -> dict[str, Any]:
    """SI, FLC and SLC. Sentences are the reference's, or else the pipeline's."""
    gold: list[Fragment] = []
    predicted: list[Fragment] = []
    sentences: list[Fragment] = []
    for number, example in enumerate(examples):
        gold += to_fragments(str(number), example.reference.spans.get(key, []))
        predicted += to_fragments(str(number), example.predicted.spans.get(key, []))
        split = [
            d for d in (example.reference, example.predicted) if d.has_annotation("SENT_START")
        ]
        sentences += to_fragments(str(number), split[0].sents if split else [example.reference[:]])
    flc = score_flc(gold, predicted)
    return {
        **to_spacy(score_si(gold, predicted), key, "si"),
        **to_spacy(flc, key, "flc"),
        # The only names that `spacy evaluate --spans-key KEY` prints.
        **to_spacy(flc, "spans", key),
        **to_spacy(score_slc(gold, predicted, sentences), key, "slc"),
    }


def to_spacy(scores: Scores, key: str, task: str) -> dict[str, Any]:
    named = {f"{key}_{task}_{short}": scores[name] for name, short in _SHORT.items()}
    if "per_technique" in scores:
        named[f"{key}_{task}_per_type"] = {
            label: {short: row[name] for name, short in _SHORT.items()}
            for label, row in scores["per_technique"].items()
        }
    return named


def from_spacy(named: dict[str, Any], key: str, task: str) -> Scores:
    scores = {name: named[f"{key}_{task}_{short}"] for name, short in _SHORT.items()}
    if rows := named.get(f"{key}_{task}_per_type"):
        scores["per_technique"] = {
            label: {name: row[short] for name, short in _SHORT.items()}
            for label, row in rows.items()
        }
    return scores
