"""spaCy components that find propaganda techniques. The trained pipeline is `en_propaganda`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .pipeline.classification import classify

__version__ = "0.1.0"
__all__ = ["classify"]


def __getattr__(name: str) -> Any:
    # Imported on demand, so that `propaganda score` does not wait for spaCy and torch.
    if name == "classify":
        from .pipeline.classification import classify

        return classify
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
