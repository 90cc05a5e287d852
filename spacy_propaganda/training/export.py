"""Put a trained pipeline into the `en_propaganda` package, and build a wheel."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .. import __version__
from ..pipeline.scorers import TASK_NAMES, to_spacy
from ..spans import SPANS_KEY

_SOURCES = ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", "en_propaganda/__init__.py")
_BUILD = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"


def ship(pipeline: Path, metrics: Path, package: Path) -> None:
    """Make `pipeline` the default model of the package in the folder `package`."""
    meta = json.loads((pipeline / "meta.json").read_text(encoding="utf-8"))
    report = json.loads(metrics.read_text(encoding="utf-8"))
    meta.update(
        name="propaganda",
        version=__version__,
        description="Finds propaganda techniques in English news.",
        license="MIT",
        performance={
            name: value
            for task in TASK_NAMES
            for name, value in to_spacy(report[task], SPANS_KEY, task).items()
        },
    )
    target = package / "default"
    shutil.rmtree(target, ignore_errors=True)
    # The vocab is only a list of the corpus's words, which no component needs.
    shutil.copytree(pipeline, target, ignore=shutil.ignore_patterns("vocab"))
    for folder in (target, package):
        (folder / "meta.json").write_text(json.dumps(meta, indent=2) + "\n", encoding="utf-8")


def build_wheel(pipeline: Path, metrics: Path, output: Path) -> None:
    """Build from a copy of the checkout, so that its shipped weights stay as they are."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree("spacy_propaganda", root / "spacy_propaganda")
        (root / "en_propaganda").mkdir()
        for name in _SOURCES:
            shutil.copyfile(name, root / name)
        ship(pipeline, metrics, root / "en_propaganda")
        command = [sys.executable, "-c", _BUILD, str(output.absolute())]
        subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL)
    print(f"The wheel is in {output}.")
