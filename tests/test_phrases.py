import random

import pytest
from conftest import words_of

from spacy_propaganda.phrases import Phrases


def fit(marked):
    start, end = marked.index("<"), marked.index(">") - 1
    text = marked.replace("<", "").replace(">", "")
    words = words_of(text)
    fitted = Phrases(words).fit(*words.locate([(start, end)])[0])
    return fitted and text[words.offsets[fitted[0], 0] : words.offsets[fitted[1] - 1, 1]]


@pytest.mark.parametrize(
    ("marked", "phrase"),
    [
        ("the mayor<’s reckless plan> failed", "reckless plan"),
        ("<the regime’s> plan", "the regime"),
        ("a <vicious attack on> us", "vicious attack"),
        ("a <vicious attack on the> town", "vicious attack"),
        ("They said <bring it on>!", "bring it on"),
        ("an anti-<American plot> failed", "anti-American plot"),
        ("we <simply do>n’t care", "simply don’t"),
        ("a <“witch hunt> today” again", "witch hunt"),
        ("the <so-called “witch> hunt” again", "so-called “witch hunt”"),
        ("<vile lies about “the> men who came to us by night”", "vile lies"),
        ("liars<, and cheats,> too", "cheats"),
        ("a <vile human being> spoke", "vile human being"),
        ("the <corrupt WHO> spoke", "corrupt WHO"),
        ("A <VICIOUS ATTACK ON> US", "VICIOUS ATTACK"),
        ("“<It is what it is,”> he said", "It is what it is"),
        ("<Bring it on>\n\nThe mayor spoke.", "Bring it on"),
        ("it is <wrong 100>% of the time", "wrong 100%"),
        ("the “<spineless cowards”—and> they", "spineless cowards"),
        ("the <vile regime’s>—and ours", "vile regime"),
        ("the <vile traitors.[>2] said", "vile traitors"),
        ("<vile>" + "-lie" * 100, "vile" + "-lie" * 6),
        ("one <of the> best", None),
        ("what <?!> now", None),
    ],
)
def test_a_span_becomes_a_phrase(marked, phrase):
    assert fit(marked) == phrase


def test_a_phrase_has_whole_words_and_whole_pairs():
    rng = random.Random(0)
    bits = [
        "vile",
        "the",
        "on",
        "anti-war",
        "don’t",
        "mayor’s",
        "“a lie”",
        "(so “big” now)",
        "now,",
    ]
    fitted = 0
    for _ in range(300):
        text = " ".join(rng.choices(bits, k=12)) + " end "
        words = words_of(text)
        if result := Phrases(words).fit(*sorted(rng.sample(range(len(words) + 1), 2))):
            start, end = words.offsets[result[0], 0], words.offsets[result[1] - 1, 1]
            phrase = text[start:end]
            assert text[start - 1] in " “(" and text[end] in " ”),’", (text, phrase)
            assert phrase.count("“") == phrase.count("”"), (text, phrase)
            assert phrase.count("(") == phrase.count(")"), (text, phrase)
            assert not phrase.endswith((" on", " the", "’s", ","))
            fitted += 1
    assert fitted > 200
