"""The trained pipeline: `spacy.load("en_propaganda")`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_propaganda import __version__

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["MODELS", "__version__", "load"]

MODELS = ("default",)


def load(model: str = "default", **overrides: Any) -> "Language":
    """Load a shipped pipeline. `overrides` are those of `spacy.load`."""
    from spacy.util import load_model_from_path

    if model not in MODELS:
        raise ValueError(f"There is no model {model!r}. This release has: {', '.join(MODELS)}.")
    return load_model_from_path(Path(__file__).parent / model, **overrides)
