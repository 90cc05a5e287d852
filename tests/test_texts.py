"""Awkward texts, through the shipped pipeline."""

import re
import sys
import textwrap

import pytest
from conftest import SAMPLE, findings, python, tokenize

LOADED = "These vile traitors have betrayed our great nation."


def marks(doc, word):
    return [span for span in doc.spans["propaganda"] if word in span.text]


def wording(doc):
    """The findings without their offsets, which are checked against the Doc's own text."""
    return [
        (re.sub(r"\W", "", doc.text[start:end]), label, score)
        for start, end, label, score in findings(doc)
    ]


@pytest.mark.parametrize("text", ["", " ", "\n\n\t \xa0", "\ufeff"])
def test_a_blank_text_gives_an_empty_group_with_scores(nlp, text):
    for doc in [nlp(text), *nlp.pipe([text, text]), list(nlp.pipe([LOADED, text]))[1]]:
        assert doc.text == text
        assert list(doc.spans["propaganda"]) == []
        assert doc.spans["propaganda"].attrs["scores"] == []


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace(" ", "\t"),
        SAMPLE.replace(" ", "\xa0"),
        SAMPLE.replace(" ", "  "),
        re.sub("[“”]", '"', SAMPLE),
        re.sub(r"(?<=[a-z]{2})(?=[aeo][a-z])", "\xad", SAMPLE),
    ],
    ids=["bom", "crlf", "tabs", "no-break", "double", "quotes", "soft-hyphens"],
)
def test_typography_changes_no_finding(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert wording(doc) == wording(nlp(SAMPLE)) != []


def layouts(text):
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    return [
        "\n\n".join(paragraphs),
        re.sub(r"(?<=[.?]) ", "\n", "\n".join(paragraphs)),
        " ".join(paragraphs),
        "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in paragraphs),
    ]


def agreement(nlp, texts):
    """The lowest share of findings that any layout has in common with paragraphs."""
    found = [set(), set(), set(), set()]
    for number, text in enumerate(texts):
        for bag, doc in zip(found, nlp.pipe(layouts(text)), strict=True):
            bag |= {(number, *finding[:2]) for finding in wording(doc)}
    return min(2 * len(found[0] & other) / (len(found[0]) + len(other)) for other in found[1:])


def test_layout_changes_nearly_no_finding(nlp):
    assert agreement(nlp, [SAMPLE]) >= 0.9


def test_layout_changes_nearly_no_finding_in_real_articles(nlp, ptc):
    assert agreement(nlp, [article.text for article in ptc["dev"][:6]]) >= 0.9


def test_offsets_count_code_points(nlp):
    assert [span.end_char for span in marks(nlp("😡 vile traitors"), "traitors")][0] == 15


@pytest.mark.parametrize(
    "before",
    [
        "https://example.org/" + "a1-b2/c3?d=4&" * 385,
        "x" * 5000,
        " " * 2000,
        "Совет проголосовал за закрытие моста на восемь месяцев " * 20,
    ],
    ids=["url", "one-word", "spaces", "cyrillic"],
)
def test_a_loaded_sentence_is_found_after_clutter(nlp, before):
    assert marks(nlp(f"{before} {LOADED}"), "traitors")


@pytest.mark.parametrize("markup", ["</s>", "<pad>", "<mask>", "[SEP]", "<script>"])
def test_control_tokens_are_text(nlp, markup):
    doc = nlp(f"The page began with {markup} and went on. {LOADED}")
    assert markup in doc.text
    assert marks(doc, "traitors")


@pytest.mark.parametrize(
    ("odd", "kept"), [("\ud83d", "\ufffd"), ("\0", "\0")], ids=["surrogate", "nul"]
)
def test_a_surrogate_or_nul_moves_no_offset(nlp, odd, kept):
    text = f"Look {odd} here. {LOADED}"
    doc = nlp(text)
    assert doc.text == text.replace(odd, kept)
    span = marks(doc, "traitors")[0]
    assert text[span.start_char : span.end_char] == span.text


def test_a_long_run_of_marks_never_reaches_the_quadratic_rules(nlp, monkeypatch):
    assert marks(nlp("!" * 100_000 + " " + LOADED), "traitors")
    rules, seen = tokenize.rules, []
    monkeypatch.setattr(tokenize, "rules", lambda text: seen.append(text) or rules(text))
    for run in ("!" * 100_000, "(!?" * 30_000):
        assert tokenize(f"so {run} on").text == f"so {run} on"
    assert max(map(len, seen)) < 10


def test_a_book_is_read_to_its_end_in_bounded_memory(smoke_run):
    # The small encoder runs the same code in an eighth of the time.
    code = """if True:
        import resource, spacy, sys
        nlp, page = spacy.load(sys.argv[1]), sys.argv[2]
        nlp(page * 20)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        doc = nlp((page * 3000)[:1_000_000])
        grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
        print(doc.spans["propaganda"][-1].end_char, grown)
    """
    done = python("-c", code, smoke_run / "stacked" / "model-last", SAMPLE + "\n")
    assert done.returncode == 0, done.stderr
    last_offset, grown = map(int, done.stdout.split())
    assert last_offset > 999_000
    assert grown < 900 * (2**20 if sys.platform == "darwin" else 2**10)


def test_a_text_past_the_limit_is_refused_by_name(nlp):
    with pytest.raises(ValueError, match="maximum of 1000000"):
        nlp("a" * 1_000_001)


def test_neighbours_and_processes_change_no_span(nlp):
    texts = [LOADED, SAMPLE, "", SAMPLE * 3, "Rain is expected."]
    alone = [findings(nlp(text)) for text in texts]
    assert [findings(doc) for doc in nlp.pipe(texts)] == alone
    for doc, expected in zip(nlp.pipe(texts, n_process=2, batch_size=2), alone, strict=True):
        assert [found[:3] for found in findings(doc)] == [found[:3] for found in expected]
        scores = doc.spans["propaganda"].attrs["scores"]
        assert scores == pytest.approx([found[3] for found in expected], abs=2e-4)
