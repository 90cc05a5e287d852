import json
import pickle
import re
from importlib.metadata import distribution

import pytest
import spacy
from conftest import ROOT, SAMPLE, findings, python, tokenize
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import en_propaganda
from spacy_propaganda import classify
from spacy_propaganda.scoring import TASKS, Fragment
from spacy_propaganda.spans import to_fragments
from spacy_propaganda.techniques import TECHNIQUES
from spacy_propaganda.training.convert import make_reference
from spacy_propaganda.training.ptc import read_ptc


def offsets(*phrases):
    return [(SAMPLE.index(phrase), SAMPLE.index(phrase) + len(phrase)) for phrase in phrases]


def test_the_sample_is_marked_where_it_is_loaded(nlp):
    doc = nlp(SAMPLE)
    spans = doc.spans["propaganda"]
    assert any("cowards" in s.text and s.label_ == "Name_Calling,Labeling" for s in spans)
    assert all(span.start_char > SAMPLE.index("October") for span in spans)
    assert [(s.start, s.end) for s in spans] == sorted((s.start, s.end) for s in spans)
    assert spans.attrs["scores"] == [span._.propaganda_score for span in spans]
    assert all(type(score) is float and 0 < score < 1 for score in spans.attrs["scores"])
    assert all(span._.propaganda_features["span_word_length"] > 0 for span in spans)
    assert all(span._.propaganda_quoted == ("our city" in span.text) for span in spans)
    assert doc._.trf_data is None
    assert set(nlp.get_pipe("propaganda_stacker").labels) == set(TECHNIQUES)


def test_classify_answers_in_order_at_the_exact_offsets(nlp):
    pairs = offsets("Take back our city", "spineless cowards", "isgrace", " betrayal ")
    spans = classify(nlp, SAMPLE, pairs)
    assert [(span.start_char, span.end_char) for span in spans] == pairs
    assert spans[1].label_ == "Name_Calling,Labeling"
    assert spans[1]._.propaganda_features["span_word_length"] == 2
    assert classify(nlp, SAMPLE, []) == []


def test_a_pair_given_n_times_gets_n_labels_with_their_own_scores(nlp):
    spans = classify(nlp, SAMPLE, offsets("spineless cowards") * 14)
    scores = [span._.propaganda_score for span in spans]
    assert {span.label_ for span in spans} == set(TECHNIQUES)
    assert scores == sorted(scores, reverse=True)
    assert sum(scores) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([(5, 5)], "not a span"),
        ([(-1, 5)], "not a span"),
        ([(0, 9999)], "not a span"),
        ([(3, 4)], "3-4 is blank"),
        ([(0, 3)] * 15, "given 15 times"),
    ],
)
def test_classify_refuses_bad_offsets(nlp, pairs, message):
    with pytest.raises(ValueError, match=message):
        classify(nlp, SAMPLE, pairs)


def test_the_stacker_has_the_last_word(nlp, monkeypatch):
    stacker = nlp.get_pipe("propaganda_stacker")
    shift = stacker.weights["shift"].copy()
    shift[-1, stacker.labels.index("Doubt")] += 100
    monkeypatch.setitem(stacker.weights, "shift", shift)
    doc = nlp(SAMPLE)
    spans = [*doc.spans["propaganda"], *classify(nlp, SAMPLE, offsets("spineless cowards"))]
    assert {span.label_ for span in spans} == {"Doubt"}


def test_a_missing_component_is_an_error_and_not_a_silent_zero(nlp):
    with pytest.raises(ValueError, match="`transformer` component must run"):
        nlp(SAMPLE, disable=["transformer"])
    with pytest.raises(ValueError, match="propaganda_features is not set"):
        nlp(SAMPLE, disable=["propaganda_context"])
    with pytest.raises(ValueError, match="no model 'fast'"):
        en_propaganda.load("fast")


def test_the_threshold_is_a_setting(nlp):
    eager = spacy.load("en_propaganda", config={"components.propaganda_tagger.threshold": 0.02})
    marked = [sum(b - a for a, b, _, _ in findings(one(SAMPLE))) for one in (eager, nlp)]
    assert marked[0] > marked[1]


def test_a_stored_pipeline_gives_the_same_findings(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), rebuilt, pickle.loads(pickle.dumps(nlp))):
        assert findings(copy(SAMPLE + " </s>")) == findings(nlp(SAMPLE + " </s>"))


def test_a_stored_doc_keeps_its_spans_and_scores(nlp):
    doc = nlp(SAMPLE)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [back] = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert findings(back) == findings(doc)
    assert back.spans["propaganda"].attrs == doc.spans["propaganda"].attrs
    as_json = json.dumps(doc.to_json(underscore=["propaganda_scores"]))
    assert findings(Doc(nlp.vocab).from_json(json.loads(as_json))) == findings(doc)


def test_the_detector_joins_another_pipeline(nlp):
    host = spacy.blank("en")
    host.add_pipe("propaganda")
    doc = host(SAMPLE)
    assert findings(doc) == findings(nlp(SAMPLE))
    assert not doc.has_annotation("SENT_START")
    assert host.evaluate([Example(host.make_doc(SAMPLE), doc)])["propaganda_flc_f"] == 1
    strings = host.get_pipe("propaganda").nlp.vocab.strings
    with host.memory_zone():
        assert findings(host("These vile traitors met in Qwertz."))
    assert "Qwertz" not in strings
    assert findings(host(SAMPLE)) == findings(doc)


def test_every_entry_point_resolves_and_is_cheap():
    points = [p for p in distribution("en-propaganda").entry_points if p.group.startswith("spacy_")]
    assert len(points) > 10
    for point in points:
        assert point.load()
    code = "import spacy, sys; spacy.blank('en'); print('nltk' in sys.modules)"
    assert python("-c", code).stdout.strip() == "False"


def test_spacy_evaluation_reports_the_official_measures(nlp):
    articles = read_ptc(ROOT / "corpus" / "ptc")["dev"]
    scores = nlp.evaluate(
        [Example(nlp.make_doc(a.text), make_reference(tokenize, a)) for a in articles]
    )
    gold = [fragment for article in articles for fragment in article.fragments]
    found: list[Fragment] = []
    named: list[Fragment] = []
    for key, text, fragments in articles:
        doc = nlp(text)
        found += to_fragments(key, doc.spans["propaganda"])
        named += to_fragments(key, classify(nlp, text, [f[1:3] for f in fragments]))
    for task, predicted in (("si", found), ("flc", found), ("tc", named)):
        assert scores[f"propaganda_{task}_f"] == pytest.approx(TASKS[task](gold, predicted)["f1"])
        assert scores[f"propaganda_{task}_f"] > 0
    assert scores["spans_propaganda_f"] == scores["propaganda_flc_f"]
    assert 0 < scores["propaganda_slc_f"] <= 1
    assert "Doubt" in scores["propaganda_flc_per_type"]


def test_dev_accuracy_meets_the_floors_and_the_model_card(nlp, ptc):
    scores = nlp.evaluate(
        [Example(nlp.make_doc(a.text), make_reference(tokenize, a)) for a in ptc["dev"]]
    )
    card = (ROOT / "docs" / "model-card.md").read_text(encoding="utf-8")
    for task, floor in (("si", 0.43), ("tc", 0.62), ("flc", 0.25)):
        stated = re.search(rf"(?m)^\| {task.upper()}\b.*\*\*([\d.]+)\*\*", card)[1]
        assert scores[f"propaganda_{task}_f"] >= floor
        assert scores[f"propaganda_{task}_f"] == pytest.approx(float(stated), abs=0.003)
