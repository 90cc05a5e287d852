import random
import textwrap

import pytest
from conftest import SAMPLE, SMALL_BASE, tokenize, words_of

from spacy_propaganda.encoder.base import fetch_base
from spacy_propaganda.encoder.windows import WindowCutter
from spacy_propaganda.pipeline.sentences import set_sentences
from spacy_propaganda.pipeline.tokenizer import with_spans

BITS = [*" \n\t\xa0\xad\ufeff\0“’\"'.!-(😡é", " ", "\r\n", "vile", "Mr.", "n't", "</s>", "ы" * 60]


def random_texts(count):
    rng = random.Random(0)
    return ["".join(rng.choices(BITS, k=rng.randrange(60))) for _ in range(count)]


def test_tokens_keep_the_text_and_words_cover_all_that_is_visible():
    for text in random_texts(500):
        doc, words = set_sentences(tokenize(text)), words_of(text)
        assert doc.text == text
        assert "".join(words.forms) == words.text.replace(" ", "")
        assert sum(map(len, doc.sents)) == len(doc)


def test_any_offsets_can_be_made_token_edges():
    rng = random.Random(1)
    for text in filter(None, random_texts(500)):
        offsets = [sorted(rng.sample(range(len(text) + 1), 2)) for _ in range(3)]
        doc = with_spans(tokenize(text), "given", [(a, b, "") for a, b in offsets])
        assert doc.text == text
        assert [[span.start_char, span.end_char] for span in doc.spans["given"]] == offsets


def test_wrapping_at_a_hyphen_changes_no_word():
    text = "The so-called well-meaning anti-war left--and its far-flung friends--lost again. " * 4
    for width in range(20, 40):
        assert words_of(textwrap.fill(text, width)).text == text.strip()


def test_sentences_open_after_a_stop_or_a_blank_line_but_not_a_line_break():
    doc = set_sentences(tokenize("A title\n\nMr. Mayor\nleft. “Go!” he said. “Why?” No one knew."))
    assert [sentence.text.strip() for sentence in doc.sents] == [
        "A title",
        "Mr. Mayor\nleft.",
        "“Go!” he said.",
        "“Why?”",
        "No one knew.",
    ]


@pytest.mark.parametrize("base", ["shipped", "small"])
def test_windows_hold_each_word_once_and_fit(base, nlp):
    chosen = SMALL_BASE if base == "small" else nlp.config["components"]["transformer"]["model"]
    cut = WindowCutter(fetch_base(chosen["name"], chosen["revision"]), 32)
    for text in [*random_texts(300), SAMPLE, "[SEP] <pad> " * 40]:
        words = words_of(text)
        windows = cut(words)
        indices = list(range(len(words)))
        assert [i for window in windows for i in indices[window.words]] == indices
        for window in windows:
            assert len(window.ids) <= 32
            assert window.pieces.min() >= 1 and window.pieces.max() < len(window.ids)
            assert not {cut.opening, cut.closing} & set(window.ids[1:-1])
    sentences = words_of(SAMPLE)
    assert all(sentences.follows_stop[window.first] for window in cut(sentences))
