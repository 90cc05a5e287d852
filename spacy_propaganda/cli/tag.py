"""Mark propaganda techniques in articles."""

import argparse
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from ..formats.articles import STDIN, find_sources, read_article
from ..formats.results import Record, check_output, make_record, open_output, write_record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a text file, a folder of them, or - for standard input (the default)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="write JSON Lines here; without it a terminal gets highlights, and a pipe JSON Lines",
    )
    parser.add_argument(
        "--model", default="default", help="`default`, or the folder of a trained pipeline"
    )


def run(args: argparse.Namespace) -> int:
    if not args.inputs and sys.stdin.isatty():
        raise ValueError("Name a text file or a folder, or pipe a text in.")
    sources, skipped = find_sources(args.inputs or [STDIN])
    if args.output:
        check_output(args.output)
    if skipped:
        _tell(f"passing over {len(skipped)} file(s) that are not text, such as {skipped[0]}")
    records = _tag(sources, args.model)

    from rich.console import Console
    from rich.progress import track

    from ..formats.terminal import show

    if args.output and sys.stderr.isatty():
        records = track(records, "Tagging", len(sources), console=Console(stderr=True))
    console = Console(highlight=False) if sys.stdout.isatty() and not args.output else None
    if console and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    failures = 0
    with open_output(args.output) if args.output else nullcontext(sys.stdout) as file:
        for record in records:
            if record["status"] != "ok":
                failures += 1
                _tell(record["reason"])
            if not console:
                write_record(record, file)
            elif record["status"] == "ok":
                show(record, console)
    return 1 if failures else 0


def _tag(sources: list[str], model: str) -> Iterable[Record]:
    """Load the model now, and tag as the records are asked for."""
    from ..pipeline.loading import find_component, load_pipeline
    from ..pipeline.tagger import Tagger

    nlp = load_pipeline(model)
    key, meta = find_component(nlp, Tagger).spans_key, nlp.meta
    name = f"{meta['lang']}_{meta['name']} {meta['version']} {Path(model).absolute().name}"

    def records() -> Iterator[Record]:
        for source in sources:
            article = read_article(source, nlp.max_length)
            doc = nlp(article.text)
            yield make_record(article, list(doc.spans[key]), name)

    return records()


def _tell(message: str) -> None:
    print(f"propaganda: {message}", file=sys.stderr)
