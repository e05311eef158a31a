"""Which theory the data favour: evidence, held-out words and predictive checks."""

from .predictive import predictive_check
from .ranking import rank_evidence
from .report import evaluate
from .validation import cross_validate, held_out

__all__ = ["cross_validate", "evaluate", "held_out", "predictive_check", "rank_evidence"]
