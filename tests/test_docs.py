import re

import pytest
from conftest import ROOT

from spacy_propaganda.techniques import TECHNIQUES


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_examples_run_and_find_something(name, capsys):
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", page(name))), {})
    assert "Name_Calling,Labeling" in capsys.readouterr().out


def test_every_technique_and_feature_is_explained(nlp):
    features = nlp.get_pipe("propaganda_stacker").cfg["features"]
    assert [label for label in TECHNIQUES if f"`{label}`" not in page("docs/techniques.md")] == []
    assert [name for name in features if f"`{name}`" not in page("docs/features.md")] == []
