"""Articles from text files, folders of them, and standard input."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .text import decode

STDIN = "-"
TEXT_SUFFIXES = (".txt", ".text", ".md")
# Read as plain text, these would give one wrong article in place of an error.
_STRUCTURED_SUFFIXES = frozenset(
    """.csv .tsv .json .jsonl .ndjson .parquet .xls .xlsx .ods .html .htm .xml .doc .docx
    .odt .rtf .pdf .epub .zip .gz .tgz .xz .bz2 .spacy""".split()
)


@dataclass
class Article:
    id: str
    text: str = ""
    status: str = "ok"
    reason: str = ""


def find_sources(inputs: Iterable[str]) -> tuple[list[str], list[Path]]:
    """Return the files to read, in order, and the files in folders that are not text."""
    sources: list[str] = []
    skipped: list[Path] = []
    for name in inputs:
        path = Path(name)
        if name == STDIN:
            sources.append(name)
        elif path.is_dir():
            files = _walk(path)
            texts = [file for file in files if file.suffix.lower() in TEXT_SUFFIXES]
            if not texts:
                raise ValueError(f"{name} holds no text files ({', '.join(TEXT_SUFFIXES)}).")
            sources += map(str, texts)
            skipped += [file for file in files if file.suffix.lower() not in TEXT_SUFFIXES]
        elif path.suffix.lower() in _STRUCTURED_SUFFIXES and path.exists():
            raise ValueError(f"{name} is not plain text. Save each article as a .txt file.")
        else:
            sources.append(name)
    for source in sources:
        if source != STDIN and not os.access(source, os.R_OK):
            problem = "cannot be read" if Path(source).exists() else "does not exist"
            raise ValueError(f"{source} {problem}.")
    return sources, skipped


def _walk(folder: Path) -> list[Path]:
    """Every file below `folder` that is not hidden. An unreadable subfolder is an error."""
    found = []
    for path in sorted(folder.iterdir()):
        if not path.name.startswith("."):
            found += _walk(path) if path.is_dir() and not path.is_symlink() else [path]
    return found


def read_article(source: str, max_length: int) -> Article:
    """Read one article. One that cannot be tagged comes back with a status and a reason."""
    # Four bytes a character at most, and a BOM: an endless input is refused without reading it.
    max_bytes = 4 * max_length + 4
    if source == STDIN:
        name, data = "stdin", sys.stdin.buffer.read(max_bytes + 1)
    else:
        with Path(source).open("rb") as file:
            name, data = source, file.read(max_bytes + 1)
    try:
        text = decode(data, name) if len(data) <= max_bytes else None
    except ValueError as error:
        return Article(name, status="unreadable", reason=str(error))
    if text is None or len(text) > max_length:
        reason = f"{name} is over the limit of {max_length:,} characters. Split it into parts."
        return Article(name, status="too_long", reason=reason)
    return Article(name, text)
