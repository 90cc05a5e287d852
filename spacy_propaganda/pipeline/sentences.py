"""Sentence boundaries that a line break alone does not make."""

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from ..layout import Words


@Language.component("propaganda_sentences", assigns=["token.is_sent_start", "doc.sents"])
def set_sentences(doc: Doc) -> Doc:
    """Open a sentence after a full stop or a blank line, unless the Doc has sentences."""
    if not doc.has_annotation("SENT_START"):
        words = Words.of(doc)
        set_starts(doc, words.tokens[words.opens_sentence])
    return doc


def set_starts(doc: Doc, first_tokens: NDArray[np.intp]) -> None:
    """Space before the first sentence belongs to it."""
    starts = np.full(len(doc), -1)
    starts[[0, *first_tokens[1:]]] = 1
    doc.from_array(["SENT_START"], starts.astype(np.uint64))  # type: ignore[arg-type]
