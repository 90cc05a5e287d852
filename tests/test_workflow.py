import json
import os

import numpy as np
import pytest
import spacy
from conftest import ROOT, SAMPLE, python
from spacy.training import Corpus, Example

from spacy_propaganda.training.evaluate import evaluate


@pytest.fixture
def trained(smoke_run):
    return spacy.load(smoke_run / "encoder" / "model-last")


def stack(nlp, examples):
    nlp.add_pipe("propaganda_context")
    stacker = nlp.add_pipe("propaganda_stacker")
    stacker.initialize(lambda: examples, nlp=nlp)
    return stacker


def test_the_smoke_profile_learns(smoke_run):
    metrics = json.loads((smoke_run / "metrics.json").read_text())
    assert metrics["split"] == "dev"
    assert min(metrics[task]["f1"] for task in ("si", "tc", "flc", "slc")) > 0.3


def test_the_wheel_works_outside_the_checkout(smoke_run, tmp_path):
    [wheel] = (smoke_run / "dist").glob("*.whl")
    python("-m", "pip", "install", "--no-deps", "--target", tmp_path / "site", wheel, check=True)
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}}
    code = """if True:
        import spacy, spacy_propaganda
        print(spacy_propaganda.__file__, spacy.load("en_propaganda").path, sep="\\n")
    """
    places = python("-c", code, **options).stdout.splitlines()
    assert [place.startswith(str(tmp_path)) for place in places] == [True, True]
    done = python(tmp_path / "site" / "bin" / "propaganda", "tag", input=SAMPLE, **options)
    assert json.loads(done.stdout)["spans"]


def test_without_dev_labels_the_held_out_articles_are_scored(smoke_run, tmp_path, capsys):
    (tmp_path / "train").symlink_to(smoke_run / "corpus" / "train")
    evaluate(str(smoke_run / "stacked" / "model-last"), tmp_path, tmp_path / "metrics.json", -1)
    assert "no dev labels" in capsys.readouterr().out
    assert json.loads((tmp_path / "metrics.json").read_text())["split"] == "heldout"


def test_the_stacker_refuses_articles_that_the_encoder_has_seen(smoke_run, trained):
    seen = list(Corpus(smoke_run / "corpus" / "train" / "fit.spacy")(trained))
    with pytest.raises(ValueError, match="12 of the former and 0 of the latter"):
        stack(trained, seen)


def test_the_stacker_refuses_an_untrained_categorizer(smoke_run):
    nlp = spacy.util.load_model_from_config(
        spacy.util.load_config(ROOT / "configs" / "smoke.cfg"), auto_fill=True
    )
    examples = list(Corpus(smoke_run / "corpus" / "train")(nlp))
    nlp.initialize(lambda: examples)
    with pytest.raises(ValueError, match="needs a trained categorizer"):
        stack(nlp, examples)


def test_a_batch_without_spans_still_trains_the_encoder(trained):
    before = trained.get_pipe("transformer").model.to_bytes()
    examples = [Example.from_dict(trained.make_doc(text), {}) for text in ("It rained.", " ", "")]
    losses = trained.update(examples, sgd=False)
    trained.get_pipe("transformer").finish_update(trained.create_optimizer())
    assert np.isfinite(list(losses.values())).all()
    assert trained.get_pipe("transformer").model.to_bytes() != before


def test_training_in_bfloat16_gives_nearly_the_same_losses(smoke_run, trained, monkeypatch):
    examples = list(Corpus(smoke_run / "corpus" / "dev.spacy")(trained))
    losses = []
    for halve in (False, True):
        monkeypatch.setattr("spacy_propaganda.encoder.network._has_bfloat16", lambda _, h=halve: h)
        losses.append(trained.update(examples, sgd=False)["propaganda_tagger"])
    assert losses[0] != losses[1] == pytest.approx(losses[0], rel=0.1)
