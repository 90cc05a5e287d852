"""A text as the model reads it: one line, single spaces, straight quotes.

Training and prediction both go through this module, so the model cannot lean on how a text
happens to be laid out.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

_QUOTES = str.maketrans("‘’‚‛ʼ“”„‟«»", "'''''" + '""""""')
_INVISIBLE = "\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_GAP = re.compile(f"[\\s\x00-\x1f\x7f-\x9f{_INVISIBLE}]+")
_SPACING = re.compile(f"[^{_INVISIBLE}]")
_LINE_BREAK = re.compile("(?<!\r)\r*\n|[\r\x0b\x0c\x85\u2028\u2029]")
# Hard wrapping also breaks lines where there was no space: beside a hyphen or a dash.
_AT_HYPHEN = re.compile(r"(?<=\w-)|(?<=\w--)|\s+--\w|\xad")
_SENTENCE_END = re.compile(r"""[.!?…]["')\]]{0,3} (?=["'(\[]{0,3}([^ ]))""")


def normalise(text: str) -> tuple[str, NDArray[np.intp], list[int]]:
    """Return the clean text, each character's offset in `text`, and where paragraphs open.

    Paragraphs open after a blank line; their offsets are into `text`.
    """
    characters = np.frombuffer(text.translate(_QUOTES).encode("utf-32-le"), "<u4").copy()
    keep = np.ones(len(text), dtype=bool)
    paragraphs = []
    for match in _GAP.finditer(text):
        start, end = match.span()
        gap = match.group()
        inner = start > 0 and end < len(text)
        if gap == " " and inner:
            continue
        keep[start:end] = False
        breaks = len(_LINE_BREAK.findall(gap))
        if breaks > 1 or "\u2029" in gap:
            paragraphs.append(end)
        wrapped_word = breaks == 1 and _AT_HYPHEN.match(text, start)
        if inner and not wrapped_word and _SPACING.search(gap):
            keep[start], characters[start] = True, ord(" ")
    return characters[keep].tobytes().decode("utf-32-le"), np.flatnonzero(keep), paragraphs


def is_word(form: str) -> bool:
    """Tell a word or number from punctuation and symbols."""
    return any(map(str.isalnum, form))


@dataclass
class Words:
    """The tokens of a Doc that hold something visible. Punctuation marks are included."""

    text: str  # the clean text
    forms: list[str]
    bounds: NDArray[np.intp]  # (words, 2) character offsets in the clean text
    offsets: NDArray[np.intp]  # (words, 2) character offsets in the Doc
    tokens: NDArray[np.intp]  # (words,) token indices in the Doc
    opens_paragraph: NDArray[np.bool_]

    @classmethod
    def of(cls, doc: Doc) -> "Words":
        text, origins, paragraphs = normalise(doc.text)
        offsets = doc.to_array(["IDX", "LENGTH"]).astype(np.intp).reshape(-1, 2).cumsum(axis=1)
        bounds = np.searchsorted(origins, offsets)
        forms = [text[start:end].strip() for start, end in bounds.tolist()]
        tokens = np.flatnonzero([bool(form) for form in forms])
        opens = np.zeros(len(tokens) + 1, dtype=bool)
        opens[np.searchsorted(offsets[tokens, 1], paragraphs, side="right")] = True
        forms = [form for form in forms if form]
        return cls(text, forms, bounds[tokens], offsets[tokens], tokens, opens[:-1])

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def spaced(self) -> NDArray[np.bool_]:
        """Whether a space, or the start of the text, comes before each word."""
        return self.bounds[:, 0] > np.r_[-1, self.bounds[:-1, 1]]

    @cached_property
    def follows_stop(self) -> NDArray[np.bool_]:
        """Whether each word opens a sentence by punctuation alone, whatever the layout."""
        opens = np.zeros(len(self), dtype=bool)
        opens[:1] = True
        ends = self.bounds[:, 1].copy()
        for match in _SENTENCE_END.finditer(self.text):
            stop, first = np.searchsorted(ends, [match.start(), match.end()], side="right")
            # The tokenizer leaves the dot on an abbreviation such as "Mr.".
            if not match[1].islower() and not self.forms[stop].strip(".!?…"):
                opens[first] = True
        return opens

    @cached_property
    def opens_sentence(self) -> NDArray[np.bool_]:
        return self.follows_stop | self.opens_paragraph

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """Return the Doc offsets of the words from `first` up to `last`."""
        return int(self.offsets[first, 0]), int(self.offsets[last - 1, 1])

    def locate(self, offsets: Iterable[tuple[int, int]]) -> NDArray[np.intp]:
        """Return the (first, past last) words that each pair of Doc offsets touches."""
        pairs = np.array(list(offsets), dtype=np.intp).reshape(-1, 2)
        first = np.searchsorted(self.offsets[:, 1], pairs[:, 0], side="right")
        return np.stack([first, np.searchsorted(self.offsets[:, 0], pairs[:, 1])], axis=1)
