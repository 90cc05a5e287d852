import numpy as np
from conftest import words_of

from spacy_propaganda.decoding import FIRST, INSIDE, LABELS, LAST, decode
from spacy_propaganda.phrases import Phrases


def spans(text, *labels):
    probabilities = np.zeros((len(labels[0]), LABELS + len(labels)))
    probabilities[:, LABELS:] = np.array(labels).T
    probabilities[:, INSIDE] = np.max(labels, axis=0)
    return [c[:3] for c in decode(probabilities, Phrases(words_of(text)), threshold=0.6, grow=0.5)]


def test_a_span_needs_a_peak_and_grows_around_it():
    assert spans("one two three four five six", [0.4, 0.1, 0.4, 0.7, 0.35, 0.2]) == [(2, 5, 0)]


def test_an_edge_moves_to_a_likelier_one_nearby():
    probabilities = np.zeros((8, LABELS + 1))
    probabilities[3:7, [INSIDE, LABELS]] = 0.9
    probabilities[[0, 2], FIRST] = 0.9, 0.5
    probabilities[5, LAST] = 0.5
    phrases = Phrases(words_of("zero one two three four five six seven"))
    assert [found[:2] for found in decode(probabilities, phrases, threshold=0.6, grow=0.5)] == [
        (2, 6)
    ]


def test_labels_may_nest_and_share_words():
    got = spans("one two three", [0.9, 0.9, 0.9], [0, 0.8, 0], [0.7, 0.7, 0.7])
    assert got == [(0, 3, 0), (0, 3, 2), (1, 2, 1)]


def test_a_span_crosses_a_line_break_but_not_a_blank_line():
    assert spans("one\ntwo\n\nthree", [0.9, 0.9, 0.9]) == [(0, 2, 0), (2, 3, 0)]


def test_spans_are_sorted_in_range_and_apart_within_a_label():
    rng = np.random.default_rng(0)
    bits = ["vile", "the", "anti-war", "“big lie”", "on", "men,", "(sic)", "end.\n\n"]
    total = 0
    for _ in range(200):
        words = words_of(" ".join(rng.choice(bits, rng.integers(15))))
        found = decode(
            rng.random((len(words), LABELS + 3)), Phrases(words), threshold=0.6, grow=0.5
        )
        assert found == sorted(found)
        taken = np.zeros((len(words), 3), dtype=int)
        for first, last, label, score in found:
            assert 0 <= first < last <= len(words) and 0 < score <= 1
            assert not words.opens_paragraph[first + 1 : last].any()
            taken[first:last, label] += 1
        assert taken.max(initial=0) <= 1
        total += len(found)
    assert total > 500
