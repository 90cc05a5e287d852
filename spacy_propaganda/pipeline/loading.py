"""Find a trained pipeline, and our components in it."""

from pathlib import Path
from typing import TypeVar

import spacy
from spacy.language import Language

Component = TypeVar("Component")


def load_pipeline(model: str) -> Language:
    """Load a shipped pipeline by its name, or any other by its folder."""
    import en_propaganda

    if model in en_propaganda.MODELS:
        return en_propaganda.load(model)
    if not Path(model, "config.cfg").is_file():
        shipped = ", ".join(en_propaganda.MODELS)
        raise ValueError(f"{model} is neither a shipped model ({shipped}) nor a pipeline's folder.")
    return spacy.load(Path(model))


def find_component(nlp: Language, kind: type[Component]) -> Component:
    for _, component in nlp.components:
        if isinstance(component, kind):
            return component
    raise ValueError(f"The pipeline has no propaganda_{kind.__name__.lower()} component.")
