"""Spans to score: the shared task's label files, or results of `propaganda tag`."""

import json
import re
from collections.abc import Iterator

from ..scoring import Fragment
from ..techniques import TECHNIQUES

# Labels contain commas, so a row is read from both ends and not split at a separator.
_ROW = re.compile(
    r"([^\s,;|]+)[\s,;|]+(?:(.*[^\s,;|])[\s,;|]+)??(\d+)(?:\.0+)?[\s,;|]+(\d+)(?:\.0+)?"
)
_TITLE = re.compile(r"\D[^\t;,]*(?:[\t;,][^\t;,]*)?")
_HEADER = re.compile(r"(start|begin).*end", re.IGNORECASE)
# Article 7 may be written as a file name, or as a spreadsheet's number.
_ARTICLE_NUMBER = re.compile(r"(?:(?:.*[/\\])?article)?(\d+)(?:\.txt|\.0)?", re.IGNORECASE)
_SPELLINGS = {label.lower(): label for label in TECHNIQUES}
_MAX_ROW = 1000


def parse_labels(text: str, name: str, *, labelled: bool) -> list[Fragment]:
    """Read rows of article id, technique, start and end. Without `labelled`, SI rows do too."""
    parse = _parse_results if text.lstrip().startswith("{") else _parse_rows
    fragments = []
    for number, (article, start, end, label) in parse(text, name):
        if not 0 <= start < end:
            raise ValueError(f"{name}, line {number}: {start}-{end} is not a span.")
        if labelled and not label:
            raise ValueError(f"{name}, line {number}: this task needs a technique in column 2.")
        article = match[1] if (match := _ARTICLE_NUMBER.fullmatch(article)) else article
        fragments.append(Fragment(article, start, end, _SPELLINGS.get(label.lower(), label)))
    return fragments


def _parse_rows(text: str, name: str) -> Iterator[tuple[int, Fragment]]:
    lines = [line.replace('"', "").strip().strip(",;|\t ") for line in text.splitlines()]
    rows = [_ROW.fullmatch(line) if len(line) < _MAX_ROW else None for line in lines]
    # A title and a header may come before the first row.
    first_row = next((index for index, row in enumerate(rows) if row), len(rows))
    headers = [index for index in range(first_row) if _HEADER.search(lines[index][:_MAX_ROW])]
    for index in range(headers[-1] + 1 if headers else 0, len(lines)):
        if row := rows[index]:
            yield index + 1, Fragment(row[1], int(row[3]), int(row[4]), row[2] or "")
        elif lines[index] and not (
            index < first_row < len(rows) and _TITLE.fullmatch(lines[index])
        ):
            raise ValueError(
                f"{name}, line {index + 1}: expected article id, technique (not for SI), "
                f"start and end, but found {lines[index][:80]!r}."
            )


def _parse_results(text: str, name: str) -> Iterator[tuple[int, Fragment]]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            fragments = [
                Fragment(
                    str(record["id"]), int(span["start"]), int(span["end"]), str(span["label"])
                )
                for span in record["spans"]
            ]
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{name}, line {number}: not a result of `propaganda tag`.") from None
        if record.get("status", "ok") != "ok":
            raise ValueError(f"{name}, line {number}: this article was not tagged.")
        yield from ((number, fragment) for fragment in fragments)
