from .diagnostics import ConvergenceWarning as ConvergenceWarning
from .dispatch import fit as fit
from .dispatch import load as load
