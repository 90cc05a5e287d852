"""Which quotation marks and brackets belong together, and which words are quoted."""

import numpy as np
from numpy.typing import NDArray

from .layout import Words

_OPENERS = {")": "(", "]": "[", '"': '"', "'": "'"}
MARKS = frozenset([*_OPENERS, *_OPENERS.values()])
# A single quote is often an apostrophe, so only a near partner makes it a quotation mark.
_SINGLE_QUOTE_REACH = 80


def pair_marks(words: Words) -> dict[int, int]:
    """Map the index of each paired mark to the index of its partner."""
    partners = {}
    opened: dict[str, int] = {}
    for index, form in enumerate(words.forms):
        if form not in MARKS:
            continue
        if _opens(words, index):
            # Speech over several paragraphs opens each of them, and closes only the last.
            opened[form] = index
        elif (start := opened.pop(_OPENERS[form], None)) is not None and (
            form != "'" or index - start <= _SINGLE_QUOTE_REACH
        ):
            partners[start], partners[index] = index, start
    return partners


def _opens(words: Words, index: int) -> bool:
    form = words.forms[index]
    if form not in "\"'":
        return form in "(["
    if index + 1 == len(words) or words.spaced[index + 1]:
        return False
    return bool(words.spaced[index]) or (
        words.forms[index - 1][-1] in "([—–-:\"'" and words.forms[index + 1][0].isalnum()
    )


def find_quoted(words: Words) -> NDArray[np.bool_]:
    """Whether each word lies in quoted speech, the marks included."""
    partners = pair_marks(words)
    quoted = np.zeros(len(words), dtype=bool)
    continued = None
    for index, form in enumerate(words.forms):
        if form in ('"', "'") and partners.get(index, -1) > index:
            quoted[index : partners[index] + 1] = True
        if form == '"':
            opens = _opens(words, index)
            if continued is not None and opens and _next_paragraph(words, continued, index):
                quoted[continued:index] = True
            continued = index if opens else None
    return quoted


def _next_paragraph(words: Words, start: int, index: int) -> bool:
    return bool(words.opens_paragraph[index] and not words.opens_paragraph[start + 1 : index].any())
