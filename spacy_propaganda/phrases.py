"""Move the edges of a run of words until it reads as a phrase."""

import re

import numpy as np

from .layout import Words, is_word
from .quotes import MARKS, pair_marks

# A longer chain of hyphens is no word, and spans may end inside it.
_WHOLE_WORD = re.compile(r"[#$]?\w+(?:(?:-|'(?![sS]\b))\w+){0,6}(?:(?<=\d)%)?")
_CONJUNCTIONS = frozenset(["and", "or", "nor", "of", "than"])
# These never end a phrase.
_LEADING = _CONJUNCTIONS - {"of"} | frozenset(
    """a an the but my your our their its whose if because whether 's""".split()
)
# These end one only where the clause ends too, as in "bring it on!".
_LINKING = frozenset(
    """of on in at to for with by from into onto upon about against as between among toward
    towards during within without under via that which who whom when where while his
    this these those is are was were be been am has have had will would can could
    shall should may must so very such 're 'm 've 'd 'll""".split()
)
# A span takes in the other half of a pair of marks when it is at most this many words away.
_REACH = 3
_SURE_MARKS = MARKS - {"'"}


class Phrases:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.lower = [form.lower() for form in words.forms]
        self.partners = pair_marks(words)
        # joined[i]: a span that starts or ends at word i would split "anti-war" or "don't".
        self.joined = np.zeros(len(words) + 1, dtype=bool)
        spans = np.array([match.span() for match in _WHOLE_WORD.finditer(words.text)] or [(0, 0)])
        starts = words.bounds[:, 0]
        around = spans[(np.searchsorted(spans[:, 0], starts) - 1).clip(min=0)]
        self.joined[:-1] = (around[:, 0] < starts) & (starts < around[:, 1])

    def fit(self, first: int, last: int) -> tuple[int, int] | None:
        """Return the phrase for the words from `first` up to `last`, if they hold one."""
        while self.joined[first]:
            first -= 1
        while self.joined[last]:
            last += 1
        first, last = self._trim(first, last, keep_pairs=False)
        for index in range(first, last):
            partner = self.partners.get(index, index)
            if first - _REACH <= partner < last + _REACH and self._same_paragraph(index, partner):
                first, last = min(first, partner), max(last, partner + 1)
        while (mark := self._lone_mark(first, last)) is not None:
            sides = (first, mark), (mark + 1, last)
            first, last = self._trim(*max(sides, key=lambda s: s[1] - s[0]), keep_pairs=True)
        has_content = any(
            form not in _LEADING and form not in _LINKING and is_word(form)
            for form in self.lower[first:last]
        )
        return (first, last) if has_content else None

    def _trim(self, first: int, last: int, *, keep_pairs: bool) -> tuple[int, int]:
        def is_loose(index: int) -> bool:
            paired = keep_pairs and first <= self.partners.get(index, -1) < last
            return not paired and not is_word(self.lower[index])

        while first < last and not self.joined[first + 1]:
            form = self.lower[first]
            if not (is_loose(first) or form in _CONJUNCTIONS or form == "'s"):
                break
            first += 1
        while first < last and not self.joined[last - 1]:
            if not (is_loose(last - 1) or self._dangles(last - 1)):
                break
            last -= 1
        return first, last

    def _dangles(self, index: int) -> bool:
        """Whether a span that ended in this word would break off."""
        words, form, after = self.words, self.words.forms[index], index + 1
        # "WHO" and "IS" are names, unless the text is shouted.
        if form == "May" or (
            form.isupper() and form != "'S" and not words.forms[index - 1].isupper()
        ):
            return False
        goes_on = after < len(words) and words.spaced[after] and not words.opens_paragraph[after]
        return self.lower[index] in _LEADING or (self.lower[index] in _LINKING and bool(goes_on))

    def _same_paragraph(self, one: int, other: int) -> bool:
        return not self.words.opens_paragraph[min(one, other) + 1 : max(one, other) + 1].any()

    def _lone_mark(self, first: int, last: int) -> int | None:
        for index in range(first, last):
            is_mark = index in self.partners or self.lower[index] in _SURE_MARKS
            if is_mark and not first <= self.partners.get(index, -1) < last:
                return index
        return None
