"""Scores, tables, figures and reports for models of stems, suffixes and spelling rules."""

from ...datasets.segmentations import read_gold
from .figures import plot_rule, plot_rules
from .reports import compare_priors, morphology_report
from .scores import morphology_scores, pair_scores

__all__ = [
    "compare_priors",
    "morphology_report",
    "morphology_scores",
    "pair_scores",
    "plot_rule",
    "plot_rules",
    "read_gold",
]
