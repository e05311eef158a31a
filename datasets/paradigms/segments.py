"""A form is a sequence of segments: grapheme clusters, or symbols between spaces."""

from collections.abc import Mapping, Sequence

import regex

from ..errors import InputError, excerpt
from ..files import normalize

Form = str | Sequence[str]
"""Text to be cut into segments, or the segments themselves."""
Features = Mapping[str, Mapping[str, object]]
"""For each segment, the value of each feature that it specifies."""

MAX_SEGMENTS = 200

_GRAPHEME = regex.compile(r"\X")


def split_segments(form: Form, spaced: bool = False) -> tuple[str, ...]:
    """Cut a form into segments. Unless `spaced`, a space is a segment like any other.

    >>> split_segments("ко́т"), split_segments("t͡s a", spaced=True)
    (('к', 'о́', 'т'), ('t͡s', 'a'))
    """
    if not isinstance(form, str):
        if not isinstance(form, Sequence) or not all(isinstance(part, str) for part in form):
            raise InputError(f"a form is text or a list of segments, not {excerpt(form)}")
        segments = tuple(map(normalize, form))
    elif spaced:
        segments = tuple(normalize(form).split())
    else:
        segments = tuple(form if form.isascii() else _GRAPHEME.findall(normalize(form)))
    if len(segments) > MAX_SEGMENTS:
        raise InputError(f"{excerpt(form)} is over the limit of {MAX_SEGMENTS} segments")
    return segments


def share_spaced(forms: Sequence[str]) -> float:
    """The share of forms in which spaces seem to part segments, and not words.

    Short forms could be one segment, so they count only where there are no others.

    >>> share_spaced(["t͡s a t", "a", "k a t s"]), share_spaced(["kats", "has wokt"])
    (1.0, 0.0)
    """
    parts = [[len(_GRAPHEME.findall(part)) for part in form.split()] for form in forms]
    if long := [own for own in parts if sum(own) > 3]:
        return sum(sum(own) <= 2.5 * len(own) for own in long) / len(long)
    return float(any(len(own) > 1 for own in parts))


def join_segments(segments: Sequence[str], spaced: bool = False) -> str:
    """Write segments as a form."""
    return (" " if spaced else "").join(segments)
