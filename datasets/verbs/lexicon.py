"""The embedded table of English verb forms."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType

from ..files import numbered_lines
from ..registry import embedded_path
from .inflection import SLOTS

FILE_NAME = "english-verb-forms.tsv.xz"

Paradigm = Mapping[str, tuple[str, ...]]
"""Each slot's forms, the usual one first."""


@cache
def known_verbs() -> Mapping[str, Paradigm]:
    """The paradigms of about 6,500 English verbs, by lemma.

    >>> known_verbs()["sing"]["PART"]
    ('sung',)
    """
    paradigms = {}
    for _, line in numbered_lines(embedded_path(FILE_NAME))[1:]:
        cells = [tuple(cell.split("/")) for cell in line.split("\t")]
        paradigms[cells[0][0]] = MappingProxyType(dict(zip(SLOTS, cells, strict=True)))
    return MappingProxyType(paradigms)
