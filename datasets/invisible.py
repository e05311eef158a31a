"""Characters that steer a display, and are no part of any word."""

import re

# The soft hyphen, the marks of writing direction, the word joiner and a stray BOM.
_INVISIBLE = re.compile("[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def visible(text: str) -> str:
    """The text without them. Joiners that change a spelling, as in Persian, stay."""
    return text if text.isascii() else _INVISIBLE.sub("", text)
