"""Bytes to text."""

import codecs

from bs4 import UnicodeDammit

_ENCODINGS = ["utf-8", "windows-1252"]
# UnicodeDammit takes an empty result for a failure.
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode(data: bytes, name: str) -> str:
    """Decode by the BOM, which is dropped, or as the first of our encodings that fits.

    A statistical guess would not do: it reads "£5" in UTF-8 as "Â£5".
    """
    if data in _EMPTY:
        return ""
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    expected = decoded.original_encoding in {*_ENCODINGS, "utf-16le", "utf-16be"}
    if not expected or decoded.contains_replacement_characters:
        raise ValueError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.")
    return decoded.unicode_markup or ""
