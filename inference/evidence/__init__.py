"""The marginal likelihood of a corpus under a grammar theory."""

from .api import log_evidence
from .result import Evidence

__all__ = ["Evidence", "log_evidence"]
