"""Score predictions with the shared task's official measures."""

import argparse
import json
import sys
from pathlib import Path

from ..formats.labels import parse_labels
from ..formats.tables import format_scores
from ..formats.text import decode
from ..scoring import TASKS, check_comparable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task",
        required=True,
        type=str.lower,
        choices=TASKS,
        help="si: spans; tc: techniques of the gold spans; flc: spans with techniques",
    )
    parser.add_argument("--gold", required=True, type=Path, metavar="FILE", help="a label file")
    parser.add_argument(
        "--pred",
        required=True,
        type=Path,
        metavar="FILE",
        help="a label file, or the JSON Lines of `propaganda tag`",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")


def run(args: argparse.Namespace) -> int:
    labelled = args.task != "si"
    gold, predicted = (
        parse_labels(decode(path.read_bytes(), str(path)), str(path), labelled=labelled)
        for path in (args.gold, args.pred)
    )
    check_comparable(gold, predicted)
    scores = TASKS[args.task](gold, predicted)
    # A label file cannot tell an article with no spans from one that does not belong.
    if extra := {f.article for f in predicted} - {f.article for f in gold}:
        print(
            f"propaganda: {len(extra)} article(s), such as {min(extra)!r}, are not in the gold "
            "file. Their spans count as false alarms.",
            file=sys.stderr,
        )
    print(json.dumps(scores) if args.json else format_scores(args.task.upper(), scores))
    return 0
