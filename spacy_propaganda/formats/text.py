"""Bytes to text."""

import charset_normalizer


def decode(data: bytes, name: str) -> str:
    """Decode in one of the encodings that English text comes in. A BOM is dropped."""
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        # Odd-looking text is still text, and what it says of its own charset is not to be obeyed.
        threshold=100.0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise ValueError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match)
