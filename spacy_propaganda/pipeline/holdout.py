"""Fit what must be learned from articles that the encoder never saw."""

from typing import TYPE_CHECKING

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy_transformers import Transformer

from ..layout import Words
from ..spans import gold_spans, read_table, word_ranges
from ..stacking import fit_head, fit_logistic, fit_regression
from .categorizer import Categorizer
from .context import Context
from .head import fingerprint
from .loading import find_component
from .tagger import Tagger
from .tokenizer import with_spans

if TYPE_CHECKING:
    from .stacker import Stacker


def fit_stacker(
    stacker: "Stacker", nlp: Language, references: list[Doc], *, strength: float, tune_tagger: bool
) -> None:
    """Articles that the heads were trained on reach only the regression on the features."""
    encoder, context = find_component(nlp, Transformer), find_component(nlp, Context)
    tagger, categorizer = find_component(nlp, Tagger), find_component(nlp, Categorizer)
    key, labels, trained_on = stacker.spans_key, categorizer.labels, categorizer.articles
    if not trained_on:
        raise ValueError(
            "The stacker needs a trained categorizer. Train the encoder and its heads first, then "
            "source them as configs/stack.cfg does."
        )

    def gold(reference: Doc) -> list[Span]:
        return [span for span in gold_spans(reference, key) if span.label_ in labels]

    def gold_labels(articles: list[Doc]) -> np.ndarray:
        return np.array([labels.index(span.label_) for doc in articles for span in gold(doc)])

    def unlabelled(reference: Doc) -> Doc:
        offsets = [(span.start_char, span.end_char, "") for span in gold(reference)]
        return context(with_spans(nlp.make_doc(reference.text), key, offsets))

    seen: list[Doc] = []
    held: list[Doc] = []
    for reference in references:
        (seen if fingerprint(reference) in trained_on else held).append(reference)
    if not any(map(gold, held)) or not any(map(gold, seen)):
        raise ValueError(
            "The stacker needs spans both in articles that the encoder was trained on and in "
            f"held-out ones. It was given {len(seen)} of the former and {len(held)} of the latter."
        )

    docs = [unlabelled(reference) for reference in seen]
    spans = [span for doc in docs for span in doc.spans[key]]
    stacker.cfg = {"labels": list(labels), "features": list(spans[0]._.propaganda_features)}
    features = read_table(spans, "propaganda_features", stacker.cfg["features"])
    stacker.weights = fit_regression(features, gold_labels(seen), len(labels))

    docs = [encoder(unlabelled(reference)) for reference in held]
    encoded = [doc._.trf_data for doc in docs]
    predictions = tagger.predict(docs)
    inputs = stacker.read_inputs([span for doc in docs for span in categorizer(doc).spans[key]])
    stacker.weights |= fit_head(stacker.weights, *inputs, gold_labels(held), strength)

    if tune_tagger:
        tagger.tune(held, predictions)
    tagger.set_annotations(docs, predictions)
    evidence, hits = [], []
    for reference, doc, vectors in zip(held, docs, encoded, strict=True):
        doc._.trf_data = vectors
        words = Words.of(doc)
        found, rows = stacker.relabel(words, list(context(categorizer(doc)).spans[key]))
        marked = np.zeros((len(words), len(labels)), dtype=bool)
        for span, (a, b) in zip(gold(reference), word_ranges(words, gold(reference)), strict=True):
            marked[a:b, labels.index(span.label_)] = True
        evidence.append(rows)
        hits += [marked[first:last, label].any() for first, last, label, _ in found]
    stacker.weights["calibration"] = fit_logistic(np.vstack(evidence), np.array(hits, int), 2, 1.0)
