"""Turn PTC into DocBins, with a share of the training articles held out."""

import hashlib
import re
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin

from ..pipeline.sentences import set_starts
from ..pipeline.tokenizer import Tokenizer, with_spans
from ..spans import SPANS_KEY
from .ptc import LabelledArticle, read_ptc


def convert(source: Path, output: Path, folds: int) -> None:
    """Write train/fit.spacy, train/heldout.spacy and, if there are dev labels, dev.spacy."""
    corpus = read_ptc(source)
    parts = dict(zip(("train/fit", "train/heldout"), hold_out(corpus["train"], folds), strict=True))
    if "dev" in corpus:
        parts["dev"] = corpus["dev"]
    else:
        print("This corpus has no dev labels, so `evaluate` will use the held-out articles.")
        (output / "dev.spacy").unlink(missing_ok=True)
    (output / "train").mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer(spacy.blank("en"))
    for name, articles in parts.items():
        docs = (make_reference(tokenizer, article) for article in articles)
        DocBin(docs=docs, store_user_data=True).to_disk(output / f"{name}.spacy")
        spans = sum(len(article.fragments) for article in articles)
        print(f"{name}: {len(articles)} articles, {spans} spans")


def verify(archive: Path, md5: str) -> None:
    """`spacy project assets` exits with 0 after a bad download, so it is checked here."""
    if hashlib.md5(archive.read_bytes(), usedforsecurity=False).hexdigest() != md5:
        raise ValueError(
            f"{archive} does not have the checksum {md5}. Run `spacy project assets` again, or "
            "keep your own archive elsewhere and name it with --vars.corpus."
        )


def hold_out(
    articles: list[LabelledArticle], folds: int
) -> tuple[list[LabelledArticle], list[LabelledArticle]]:
    """Split off one fold of whole articles, spread evenly from the fewest spans to the most."""
    if not 2 <= folds <= len(articles):
        raise ValueError(f"{len(articles)} articles cannot be split into {folds} folds.")
    ranked = sorted(articles, key=lambda article: (len(article.fragments), article.id))
    held = {article.id for article in ranked[folds // 2 :: folds]}
    return [a for a in articles if a.id not in held], [a for a in articles if a.id in held]


def make_reference(tokenizer: Tokenizer, article: LabelledArticle) -> Doc:
    """Tokens are split at the gold offsets, so scores on this Doc equal the official ones."""
    doc = with_spans(tokenizer(article.text), SPANS_KEY, [f[1:] for f in article.fragments])
    doc.user_data["id"] = article.id
    if len(doc):
        # The shared task's sentences are the lines.
        lines = [match.start() for match in re.finditer(r"\S.*", article.text)]
        first_tokens = np.searchsorted(doc.to_array("IDX"), lines, side="right") - 1
        set_starts(doc, first_tokens)
    return doc
