"""Tests of a theory, and of the kernel that would fit it."""

from .findings import CheckReport, Finding
from .suite import check

__all__ = ["CheckReport", "Finding", "check"]
