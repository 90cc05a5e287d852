"""The steps of project.yml that are not spaCy's own commands."""

import argparse
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    step = steps.add_parser("convert")
    step.add_argument("source", type=Path)
    step.add_argument("output", type=Path)
    step.add_argument("--folds", type=int, required=True)
    step.add_argument("--checksum", nargs=2, metavar=("PATH", "MD5"), help="if SOURCE is PATH")
    step = steps.add_parser("evaluate")
    step.add_argument("model")
    step.add_argument("corpus", type=Path)
    step.add_argument("output", type=Path)
    step.add_argument("--gpu-id", type=int, default=-1)
    for name in ("package", "ship"):
        step = steps.add_parser(name)
        for argument in ("pipeline", "metrics", "output"):
            step.add_argument(argument, type=Path)
    try:
        _run(parser.parse_args())
    except (ValueError, OSError) as error:
        sys.exit(str(error))


def _run(args: argparse.Namespace) -> None:
    if args.step == "convert":
        from ..training.convert import convert, verify

        if args.checksum and args.source.resolve() == Path(args.checksum[0]).resolve():
            verify(args.source, args.checksum[1])
        convert(args.source, args.output, args.folds)
    elif args.step == "evaluate":
        from ..training.evaluate import evaluate

        evaluate(args.model, args.corpus, args.output, args.gpu_id)
    else:
        from ..training.export import build_wheel, ship

        (ship if args.step == "ship" else build_wheel)(args.pipeline, args.metrics, args.output)


if __name__ == "__main__":
    main()
