"""Cut a text into windows of word pieces, between sentences where it can be done."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..layout import Words

# A longer word is no word: the encoder reads its first pieces and its last.
MAX_WORD_PIECES = 24


@dataclass
class Window:
    first: int  # index of the first word
    ids: NDArray[np.intp]  # piece ids, control pieces included
    pieces: NDArray[np.intp]  # (words, 2) each word's range in `ids`

    @property
    def words(self) -> slice:
        return slice(self.first, self.first + len(self.pieces))


class WindowCutter:
    def __init__(self, base: Path, size: int) -> None:
        from tokenizers import Tokenizer

        if size < MAX_WORD_PIECES + 2:
            raise ValueError(f"A window needs at least {MAX_WORD_PIECES + 2} pieces, not {size}.")
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.opening, self.closing = self.tokenizer.encode("").ids
        self.room = size - 2

    def __call__(self, words: Words, *, first_room: int | None = None) -> list[Window]:
        """Put every word in exactly one window. `first_room` shortens the first one."""
        ids, pieces = self._encode(words)
        ends = pieces[:, 1].copy()
        ranks = _rank_cuts(words)
        windows = []
        first, room = 0, first_room or self.room
        while first < len(words):
            start = pieces[first, 0]
            last = int(np.searchsorted(ends, start + room, side="right"))
            if last < len(words):
                last -= int(ranks[last:first:-1].argmax())
            window = np.r_[self.opening, ids[start : ends[last - 1]], self.closing]
            windows.append(Window(first, window, pieces[first:last] - start + 1))
            first, room = last, self.room
        return windows

    def _encode(self, words: Words) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        # Makes "</s>" plain text. Set on each call because pickling forgets it.
        self.tokenizer.encode_special_tokens = True
        # The space gives the first word the same pieces as it has in mid-text.
        encoding = self.tokenizer.encode(" " + words.text, add_special_tokens=False)
        offsets = np.array(encoding.offsets, dtype=np.intp).reshape(-1, 2) - 1
        starts = np.searchsorted(offsets[:, 1], words.bounds[:, 0], side="right")
        ends = np.searchsorted(offsets[:, 0], words.bounds[:, 1])
        keep = np.ones(len(offsets), dtype=bool)
        for word in np.flatnonzero(ends - starts > MAX_WORD_PIECES):
            keep[starts[word] + MAX_WORD_PIECES - 1 : ends[word] - 1] = False
        kept_before = np.r_[0, keep.cumsum()]
        ids = np.array(encoding.ids, dtype=np.intp)[keep]
        return ids, kept_before[np.stack([starts, ends], axis=1)]


def _rank_cuts(words: Words) -> NDArray[np.intp]:
    """How good it is to cut before each word: a sentence beats a clause, which beats a space."""
    clause = [
        before in ",;:—–" or form[0].isupper()
        for before, form in zip(["", *words.forms], words.forms, strict=False)
    ]
    return words.spaced * (1 + np.array(clause, dtype=np.intp)) + 3 * words.follows_stop
