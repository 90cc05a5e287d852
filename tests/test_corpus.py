import random
import shutil
import tarfile

import pytest
import spacy
from conftest import ROOT, SMALL_BASE, tokenize
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_propaganda.training.batching import configure_batcher
from spacy_propaganda.training.convert import convert, hold_out, make_reference, verify
from spacy_propaganda.training.ptc import read_ptc

SAMPLE_CORPUS = ROOT / "corpus" / "ptc"


def test_both_layouts_give_the_same_training_articles(data, ptc):
    public = read_ptc(data / "ptc-2020-public.tgz")
    assert public == {"train": ptc["train"]}
    assert [sum(len(a.fragments) for a in ptc[split]) for split in ("train", "dev")] == [6128, 1063]


def test_conversion_moves_no_offset(ptc):
    for article in ptc["train"]:
        doc = make_reference(tokenize, article)
        assert doc.text == article.text
        spans = [(s.start_char, s.end_char, s.label_) for s in doc.spans["propaganda"]]
        assert spans == [fragment[1:] for fragment in article.fragments]


def test_held_out_articles_are_apart_from_the_rest():
    articles = read_ptc(SAMPLE_CORPUS)["train"]
    fit, held = hold_out(articles, 4)
    assert len(held) == 4
    assert sorted(fit + held) == articles


def test_an_archive_without_dev_labels_leaves_no_stale_dev_set(tmp_path, capsys):
    convert(SAMPLE_CORPUS, tmp_path, 4)
    assert (
        len(list(DocBin().from_disk(tmp_path / "dev.spacy").get_docs(spacy.blank("en").vocab))) == 4
    )
    with tarfile.open(tmp_path / "public.tgz", "w:gz") as archive:
        archive.add(SAMPLE_CORPUS / "train-articles", "datasets/train-articles")
        archive.add(SAMPLE_CORPUS / "train-task-flc-tc.labels", "datasets/train-task2-TC.labels")
    convert(tmp_path / "public.tgz", tmp_path, 4)
    assert not (tmp_path / "dev.spacy").exists()
    assert "no dev labels" in capsys.readouterr().out


def test_a_broken_corpus_is_refused(tmp_path):
    (tmp_path / "bad.tgz").write_text("<html>Not found</html>")
    with pytest.raises(ValueError, match="checksum"):
        verify(tmp_path / "bad.tgz", "0" * 32)
    with pytest.raises(ValueError, match="not a whole tar archive"):
        read_ptc(tmp_path / "bad.tgz")
    copy = shutil.copytree(SAMPLE_CORPUS, tmp_path / "copy")
    (copy / "train-articles" / "article101.txt").write_text("Cut short.")
    with pytest.raises(ValueError, match="Article 101 is too short"):
        read_ptc(copy)


def test_batches_keep_every_marked_word():
    random.seed(0)
    docs = [make_reference(tokenize, article) for article in read_ptc(SAMPLE_CORPUS)["train"]]
    batcher = configure_batcher(**SMALL_BASE, window=32, size=4, keep_empty=0)
    windows = [
        eg.reference for b in batcher([Example(tokenize(d.text), d) for d in docs]) for eg in b
    ]

    def marked(docs):
        return sorted((t.text, s.label_) for d in docs for s in d.spans["propaganda"] for t in s)

    assert len(windows) > len(docs)
    assert all(window.spans["propaganda"] for window in windows)
    assert marked(windows) == marked(docs)
