"""spaCy's tokenizer, run on the clean text so that layout and quotes cannot change a token."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from spacy.language import Language, create_tokenizer
from spacy.tokens import Doc, Span
from spacy.util import registry
from spacy.vocab import Vocab

from ..layout import normalise

_SURROGATE = re.compile("[\ud800-\udfff]")
# spaCy strips affixes one at a time, which is quadratic in the length of an unspaced run.
_LONG_RUN = re.compile(r"(?<![^ ])[^ ]{100,}")
# The rules would leave these inside a token, as in `cowards"—and`.
_MARK = re.compile(r'["()\[\]—]|--+')
_RUN_PART = re.compile(r"\w+|(\W)\1*")


@registry.tokenizers("spacy_propaganda.Tokenizer.v1")
def configure_tokenizer() -> Callable[[Language], "Tokenizer"]:
    return Tokenizer


class Tokenizer:
    """Keeps the text as given, except that a lone surrogate becomes U+FFFD."""

    def __init__(self, nlp: Language) -> None:
        self.vocab = nlp.vocab
        self.rules = create_tokenizer()(nlp)

    def __call__(self, text: str) -> Doc:
        text = _SURROGATE.sub("\ufffd", text)
        clean, origins, _ = normalise(text)
        origin = origins.tolist()
        bounds = ((origin[start], origin[end - 1] + 1) for start, end in self._bounds(clean))
        return _build_doc(self.vocab, text, bounds)

    def _bounds(self, clean: str) -> Iterator[tuple[int, int]]:
        done = 0
        for run in _LONG_RUN.finditer(clean):
            yield from self._rule_bounds(clean, done, run.start())
            yield from (part.span() for part in _RUN_PART.finditer(clean, *run.span()))
            done = run.end() + 1
        yield from self._rule_bounds(clean, done, len(clean))

    def _rule_bounds(self, clean: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        for token in self.rules(" ".join(_MARK.sub(r" \g<0> ", clean[start:end]).split())):
            start += clean[start] == " "
            yield start, start + len(token)
            start += len(token)

    def to_bytes(self, **kwargs: Any) -> bytes:
        return self.rules.to_bytes(**kwargs)

    def from_bytes(self, data: bytes, **kwargs: Any) -> "Tokenizer":
        self.rules.from_bytes(data, **kwargs)
        return self

    def to_disk(self, path: Path, **kwargs: Any) -> None:
        self.rules.to_disk(path, **kwargs)

    def from_disk(self, path: Path, **kwargs: Any) -> "Tokenizer":
        self.rules.from_disk(path, **kwargs)
        return self


def with_spans(doc: Doc, key: str, spans: Sequence[tuple[int, int, str]]) -> Doc:
    """Return a bare copy of `doc` with these (start_char, end_char, label) spans as a group.

    Tokens are split where a span starts or ends inside one, so that no offset moves.
    """
    text = doc.text
    starts = {token.idx for token in doc} | {span[0] for span in spans}
    ends = {token.idx + len(token) for token in doc} | {span[1] for span in spans}
    bounds = (
        (start, end)
        for start, end in pairwise(sorted(starts | ends))
        if start in starts or end in ends or text[start:end] != " "
    )
    doc = _build_doc(doc.vocab, text, bounds)
    doc.spans[key] = [cast(Span, doc.char_span(*span)) for span in spans]
    return doc


def _build_doc(vocab: Vocab, text: str, bounds: Iterable[tuple[int, int]]) -> Doc:
    """What lies between the bounds becomes a trailing space or a token of its own."""
    words: list[str] = []
    spaces: list[bool] = []
    done = 0
    for start, end in [*bounds, (len(text), len(text))]:
        if words and done < start and text[done] == " ":
            spaces[-1] = True
            done += 1
        for word in filter(None, (text[done:start], text[start:end])):
            words.append(word)
            spaces.append(False)
        done = end
    return Doc(vocab, words=words, spaces=spaces)
