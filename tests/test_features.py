import random

import numpy as np
import pytest
from conftest import words_of

from spacy_propaganda.features import describe


def features(text, *phrases):
    words = words_of(text)
    offsets = [(text.index(phrase), text.index(phrase) + len(phrase)) for phrase in phrases]
    return describe(words, words.locate(offsets))


def test_the_papers_own_example():
    [got] = features("It is fake news about a fake news story. Fake news!", "fake news")
    assert got["word_count_span_sent"] == 2
    assert got["article_span_sentence_counter"] == 2
    assert got["article_one_word_counter"] == 0
    assert got["span_word_length"] == 2


def test_a_single_word_counts_its_stem_and_itself():
    [got] = features("He “threatened,” she threatens, they Threaten.", "“threatened,”")
    assert got["article_one_word_counter"] == 3
    assert got["article_span_sentence_counter"] == 0
    assert (got["span_word_length"], got["stems_earlier"], got["stems_later"]) == (1, 0, 2)


def test_punctuation_is_no_word():
    lies, marks = features("Lies, lies, damned lies ?!", "Lies, lies, damned lies", "?!")
    assert (lies["span_word_length"], lies["word_resemble_factor"]) == (4, 2)
    assert marks["span_word_length"] == marks["word_resemble_factor"] == 0


def test_spans_see_each_other():
    outer, inner, again = features(
        "A vile traitor spoke. Traitors!", "vile traitor", "traitor", "Traitors"
    )
    assert (outer["around_span"], outer["inside_span"]) == (1, 0)
    assert (inner["around_span"], inner["inside_span"]) == (0, 1)
    assert (again["spans_with_same_stems"], again["spans_with_rarest_stem"]) == (1, 2)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("She said: “They are traitors.”", 1),
        ('She said "no" to the traitors and "yes" to us.', 0),
        ("He called them ‘vile traitors’ twice.", 1),
        ("The soldiers’ traitors aren’t the sailors’ friends.", 0),
        ("“They are traitors.\n\n“And they know it,” he said.", 1),
        ('A 5" nail for the traitors.', 0),
    ],
)
def test_quoted_speech_is_told_from_the_writers_own(text, quoted):
    assert features(text, "traitors")[0]["quoted"] == quoted


def test_phrase_counts_equal_a_plain_search():
    rng = random.Random(0)
    for _ in range(100):
        forms = rng.choices(["cat", "dog", "fox"], k=40)
        ranges = [(first, first + rng.randint(2, 5)) for first in rng.choices(range(35), k=6)]
        described = describe(words_of(" ".join(forms)), np.array(ranges))
        for (a, b), got in zip(ranges, described, strict=True):
            count = sum(forms[i : i + b - a] == forms[a:b] for i in range(40))
            assert got["article_span_sentence_counter"] == count - 1
            assert got["inside_span"] == any(c <= a and b <= d for c, d in set(ranges) - {(a, b)})
            assert got["around_span"] == any(a <= c and d <= b for c, d in set(ranges) - {(a, b)})
