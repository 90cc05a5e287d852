"""An article with its spans highlighted, for a terminal."""

import re
from itertools import cycle

from rich.console import Console
from rich.text import Text

from ..techniques import TECHNIQUES
from .results import Record

_COLOURS = dict(zip(TECHNIQUES, cycle(["red", "magenta", "yellow", "cyan", "blue", "green"])))
# An article must not be able to move the cursor or reorder what is shown.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def show(record: Record, console: Console) -> None:
    """Print the text with a number after each span, then what each number stands for."""
    text, spans = record["text"], record["spans"]
    styles = [f"bold underline {_COLOURS.get(span['label'], 'yellow')}" for span in spans]
    opening: dict[int, list[int]] = {}
    closing: dict[int, list[int]] = {}
    for index, span in enumerate(spans):
        opening.setdefault(span["start"], []).append(index)
        closing.setdefault(span["end"], []).append(index)
    active: list[int] = []
    body, done = Text(), 0
    for edge in sorted({*opening, *closing, len(text)}):
        body.append(_plain(text[done:edge]), styles[active[-1]] if active else None)
        for index in closing.get(edge, []):
            active.remove(index)
            body.append(f"[{index + 1}]", "dim")
        active += sorted(opening.get(edge, []), key=lambda index: -spans[index]["end"])
        done = edge
    body.rstrip()
    console.rule(Text(_plain(record["id"])), align="left", style="dim")
    console.print(body, end="\n\n")
    for number, (span, style) in enumerate(zip(spans, styles, strict=True), 1):
        name = _plain(TECHNIQUES.get(span["label"], span["label"]))
        words = " ".join(_plain(span["text"]).split())
        note = f" ({span['score']:.2f}{', quoted' if span['quoted'] else ''}): {words}"
        console.print(Text.assemble(f"[{number}] ", (name, style), note))
    if not spans:
        console.print("No technique found.")


def _plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", re.sub("\r\n?", "\n", text))
