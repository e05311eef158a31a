"""Inflectional paradigms, and the files that they come in."""

from .files import find_paradigm_files, read_paradigms
from .paralex import read_features
from .segments import Features, Form, join_segments, split_segments
from .types import DataWarning, Paradigms

__all__ = [
    "DataWarning",
    "Features",
    "Form",
    "Paradigms",
    "find_paradigm_files",
    "join_segments",
    "read_features",
    "read_paradigms",
    "split_segments",
]
