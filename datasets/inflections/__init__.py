"""Lemmas with their inflected forms, the sounds in them, and people's judgements of new ones."""

from .charts import read_chart
from .files import as_inflections, read_inflections
from .judgements import WugTest, read_judgements, read_stems
from .types import Inflection, Inflections

__all__ = [
    "Inflection",
    "Inflections",
    "WugTest",
    "as_inflections",
    "read_chart",
    "read_inflections",
    "read_judgements",
    "read_stems",
]
