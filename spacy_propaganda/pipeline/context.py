"""Article context: sets `span._.propaganda_features` and `span._.propaganda_quoted`."""

from spacy.language import Language
from spacy.tokens import Doc

from ..features import describe
from ..layout import Words
from ..spans import SPANS_KEY, word_ranges


@Language.factory(
    "propaganda_context",
    assigns=["span._.propaganda_features", "span._.propaganda_quoted"],
    default_config={"spans_key": SPANS_KEY},
)
def make_context(nlp: Language, name: str, spans_key: str) -> "Context":
    return Context(spans_key)


class Context:
    def __init__(self, spans_key: str) -> None:
        self.spans_key = spans_key

    def __call__(self, doc: Doc) -> Doc:
        if spans := list(doc.spans.get(self.spans_key, [])):
            words = Words.of(doc)
            described = describe(words, word_ranges(words, spans))
            for span, features in zip(spans, described, strict=True):
                span._.propaganda_features = features
                span._.propaganda_quoted = bool(features["quoted"])
        return doc
