"""Results as JSON Lines: one record an article."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from .articles import Article

if TYPE_CHECKING:
    from spacy.tokens import Span

Record = dict[str, Any]
SUFFIXES = (".jsonl", ".ndjson")


def make_record(article: Article, spans: "list[Span]", model: str) -> Record:
    record: Record = {"id": article.id, "status": article.status}
    if article.reason:
        record["reason"] = article.reason
    described = [
        {
            "start": span.start_char,
            "end": span.end_char,
            "text": span.text,
            "label": span.label_,
            "score": span._.propaganda_score,
            "quoted": span._.propaganda_quoted,
        }
        for span in spans
    ]
    return {**record, "text": article.text, "meta": {}, "model": model, "spans": described}


def write_record(record: Record, file: TextIO) -> None:
    # ASCII, so that no locale can garble a line and no U+2028 can split one.
    print(json.dumps(record), file=file, flush=True)


def check_output(path: Path) -> None:
    """Refuse a path that cannot take results, or that holds anything but earlier results."""
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"{path}: results are JSON Lines, so the name must end in .jsonl.")
    if not path.parent.is_dir():
        raise ValueError(f"The folder {path.parent} does not exist.")
    for existing in (path, _partial(path)):
        if existing.exists() and not _holds_results(existing):
            raise ValueError(f"{existing} exists and is not a result of this command.")


@contextmanager
def open_output(path: Path) -> Iterator[TextIO]:
    """Earlier results stay until the run is whole. A broken run leaves its work in `.part`."""
    with _partial(path).open("w", encoding="ascii", newline="\n") as file:
        yield file
    _partial(path).replace(path)


def _partial(path: Path) -> Path:
    return path.with_name(path.name + ".part")


def _holds_results(path: Path) -> bool:
    with path.open("rb") as file:
        line = file.readline()
    try:
        return not line or {"id", "status", "model", "spans"} <= json.loads(line).keys()
    except (ValueError, AttributeError):
        return False
