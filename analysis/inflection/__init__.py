"""Wug tests: what theories predict for made-up stems, and how well that matches people."""

from .growth import wug_development
from .report import wug_report
from .scores import wug_scores
from .stimuli import propose_stems

__all__ = ["propose_stems", "wug_development", "wug_report", "wug_scores"]
