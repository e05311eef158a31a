from .checks import check as check
from .diagnostics import ConvergenceWarning as ConvergenceWarning
from .dispatch import fit as fit
from .dispatch import load as load
from .enumeration import exact as exact
from .evidence import log_evidence as log_evidence
from .parallel import cluster as cluster
from .strings.parser import Parser as Parser
