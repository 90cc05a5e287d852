"""The PTC corpus, from an archive or a folder, in either of its published layouts."""

import re
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..formats.labels import parse_labels
from ..formats.text import decode
from ..scoring import Fragment

_ARTICLE = re.compile(r"(?:^|/)(train|dev)-articles/article(\d+)\.txt$")
_LABELS = re.compile(r"(?:^|/)(train|dev)-task(?:-flc-tc|2-TC)\.labels$")


class LabelledArticle(NamedTuple):
    id: str
    text: str
    fragments: list[Fragment]


def read_ptc(source: Path) -> dict[str, list[LabelledArticle]]:
    """Return the `train` articles and, where the corpus has their labels, the `dev` articles."""
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    labels = {}
    for name, data in _read_files(source):
        if match := _ARTICLE.search(name):
            # The corpus is UTF-8 by definition, and its offsets count a BOM and every CR.
            try:
                texts[match[1]][match[2]] = data.decode("utf-8")
            except UnicodeDecodeError:
                raise ValueError(f"{name} is not UTF-8, which PTC's offsets assume.") from None
        elif match := _LABELS.search(name):
            labels[match[1]] = parse_labels(decode(data, name), name, labelled=True)
    if "train" not in labels:
        raise ValueError(f"{source} holds no train-task-flc-tc.labels or train-task2-TC.labels.")
    return {split: _join(split, texts[split], labels[split]) for split in labels}


def _read_files(source: Path) -> Iterator[tuple[str, bytes]]:
    def is_wanted(name: str) -> bool:
        return bool(_ARTICLE.search(name) or _LABELS.search(name))

    if source.is_dir():
        paths = (path for path in source.rglob("*") if is_wanted(path.as_posix()))
        yield from ((path.as_posix(), path.read_bytes()) for path in paths)
        return
    try:
        with tarfile.open(source) as archive:
            for member in archive:
                if is_wanted(member.name) and (file := archive.extractfile(member)):
                    yield member.name, file.read()
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise ValueError(f"{source} is not a whole tar archive.") from error


def _join(split: str, texts: dict[str, str], fragments: list[Fragment]) -> list[LabelledArticle]:
    articles = {key: LabelledArticle(key, texts[key], []) for key in sorted(texts)}
    # The public download has one row twice.
    for fragment in sorted(set(fragments)):
        key, start, end, _ = fragment
        if key not in articles:
            raise ValueError(f"Article {key} has labels, but is not in {split}-articles.")
        if end > len(texts[key]):
            raise ValueError(f"Article {key} is too short for its span at {start}-{end}.")
        articles[key].fragments.append(fragment)
    return list(articles.values())
