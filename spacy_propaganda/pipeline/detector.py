"""`add_pipe("propaganda")`: the trained detector as one component of another pipeline."""

from spacy.language import Language
from spacy.tokens import Doc

from ..decoding import Candidate, join_overlapping
from ..layout import Words
from ..spans import SPANS_KEY, set_spans, word_ranges
from .context import Context
from .loading import find_component, load_pipeline
from .tagger import Tagger


@Language.factory(
    "propaganda", assigns=["doc.spans"], default_config={"model": "default", "spans_key": SPANS_KEY}
)
def make_detector(nlp: Language, name: str, model: str, spans_key: str) -> "Detector":
    return Detector(load_pipeline(model), spans_key)


class Detector:
    """Works on a private Doc, so the host's tokens, sentences and `trf_data` stay its own."""

    def __init__(self, nlp: Language, spans_key: str) -> None:
        self.nlp, self.spans_key = nlp, spans_key
        self.tagger = find_component(nlp, Tagger)

    def __call__(self, doc: Doc) -> Doc:
        private = self.nlp(doc.text)
        spans, labels = private.spans[self.tagger.spans_key], self.tagger.labels
        # A span widens to the host's tokens where it ends inside one.
        words = Words.of(doc)
        candidates = [
            Candidate(first, last, labels.index(span.label_), span._.propaganda_score)
            for span, (first, last) in zip(spans, word_ranges(words, spans).tolist(), strict=True)
        ]
        set_spans(doc, self.spans_key, words, join_overlapping(candidates), labels)
        return Context(self.spans_key)(doc)
