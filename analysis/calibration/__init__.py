"""Whether fitting gives back what was simulated: hyperparameters, and the theory itself."""

from .report import recovery

__all__ = ["recovery"]
