import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from spacy_propaganda.layout import Words
from spacy_propaganda.pipeline.tokenizer import Tokenizer

ROOT = Path(__file__).parent.parent
SAMPLE = (ROOT / "corpus" / "sample.txt").read_text(encoding="utf-8")
SMALL_BASE = {
    "name": "sentence-transformers/all-MiniLM-L6-v2",
    "revision": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
tokenize = Tokenizer(spacy.blank("en"))


def words_of(text):
    return Words.of(tokenize(text))


def findings(doc):
    return [
        (s.start_char, s.end_char, s.label_, s._.propaganda_score) for s in doc.spans["propaganda"]
    ]


def python(*args, **options):
    options = {"capture_output": True, "text": True, "timeout": 600, **options}
    return subprocess.run([sys.executable, *map(str, args)], **options)


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("en_propaganda")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("PROPAGANDA_DATA"):
        pytest.skip("PROPAGANDA_DATA does not name a folder with the PTC corpus")
    return Path(os.environ["PROPAGANDA_DATA"])


@pytest.fixture(scope="session")
def ptc(data):
    from spacy_propaganda.training.ptc import read_ptc

    return read_ptc(data / "ptc-2020.tgz")


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory):
    """The folder that the smoke profile writes, in a copy of the checkout."""
    project = tmp_path_factory.mktemp("project") / "a checkout"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "runs", "assets", "build"))
    done = python("-m", "spacy", "project", "run", "smoke", cwd=project)
    assert done.returncode == 0, done.stdout + done.stderr
    return project / "runs" / "smoke"
