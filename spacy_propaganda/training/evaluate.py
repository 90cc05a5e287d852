"""Score a pipeline on the dev articles, or on the held-out ones where dev has no labels."""

import json
from pathlib import Path

import spacy
from spacy.training import Corpus

from ..formats.tables import format_scores
from ..pipeline.loading import find_component, load_pipeline
from ..pipeline.scorers import TASK_NAMES, from_spacy
from ..pipeline.tagger import Tagger


def evaluate(model: str, corpus: Path, output: Path, gpu_id: int) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = load_pipeline(model)
    split, path = "dev", corpus / "dev.spacy"
    if not path.exists():
        split, path = "heldout", corpus / "train" / "heldout.spacy"
        print(
            "The corpus has no dev labels, so these figures are for the held-out training "
            "articles. The stacker and the thresholds were fitted to them, so they run high."
        )
    examples = list(Corpus(path)(nlp))
    scores = nlp.evaluate(examples)
    key = find_component(nlp, Tagger).spans_key
    report = {task: from_spacy(scores, key, task) for task in TASK_NAMES}
    for task, figures in report.items():
        print(
            format_scores(f"{task.upper()}, {len(examples)} {split} articles", figures), end="\n\n"
        )
    output.write_text(json.dumps({"split": split, "articles": len(examples), **report}, indent=2))
