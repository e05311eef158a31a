"""The names of the files that each command may write under `--out`.

They let a command refuse before its work starts. A name that is missing here costs no data, since
`Report.write` checks again, but the tests fail on it.
"""

import glob
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from ..analysis.folders import PAGE

_FITS = "full-parsing*.nc full-listing*.nc dop1*.nc endop*.nc *-grammar*.nc"
_ANY = "*.csv *.png *.nc *.txt *.html"
"""What a command with no entry may write."""

_NAMES = {
    "categories": """
        answers.csv by_category.csv conclusions.csv cues.csv curves.csv mixture_categories.csv
        mixture_scores.csv skipped.csv tags.csv word[0-9]*_cues.csv word[0-9]*_neighbours.csv
        by_category.png curves.png grid.png mixture.nc""",
    "compare": f"""
        baayen.csv convergence.csv correlations.csv lexicon-*.csv productivity.csv comparison.png
        {_FITS}""",
    "complexity": """
        accuracy.csv conclusions.csv entropy.csv fragmentation.csv pairs.csv regressions.csv
        systems.csv *-by-sample-size.png cells-*.png pairs.png regression-*.png systems.png
        regression-*.nc""",
    "datasets": "datasets.csv NAME.csv NAME.txt NAME-credit.txt",
    "datasets --words": "parses.csv trees.csv",
    "derivation": f"""
        competition.csv convergence.csv correlations.csv cues.csv ordering.csv
        ordering-correlations.csv productivity.csv ranking.csv reference.csv suffix-pairs.csv
        competition.png cues.png ordering.png productivity.png {_FITS}""",
    "development": """
        children.csv convergence.csv curves.csv findings.csv input.csv verbs.csv development.png""",
    "evaluate": f"""
        evidence.csv fold-convergence.csv growth.csv scores.csv spectrum.csv words.csv
        differences.png predictive-checks.png {_FITS}""",
    "fit": "convergence.csv lexicon.csv productivity.csv traces.png fit.nc",
    "morphology": """
        analyses.csv candidate-rules.csv corpus.csv description-length.csv rules.csv scores.csv
        segmentation.csv signatures.csv stages.csv tried-rule-*.csv rules.png tried-rule-*.png
        fit.nc""",
    "novelty": """
        convergence.csv predictions.csv rates.csv scores.csv variants.csv errors.png
        predictions.png""",
    "past-tense": f"""
        accuracy.csv blocking.csv convergence.csv draws.csv rating-correlations.csv ratings.csv
        verbs.csv wug-test.csv accuracy.png ratings.png verbs.png {_FITS}""",
    "productivity": """
        columns.csv common_size.csv comparison.csv extrapolation.csv growth.csv observed.csv
        common_size.png comparison.png growth.png models.png""",
    "segment": """
        categories.csv lexicon.csv pieces.csv scores.csv segmentation.csv traces.png grammar.lt
        parses.txt segmented.txt weighted-grammar.txt fit.nc""",
    "segment --fit": "pieces.csv scores.csv segmentation.csv segmented.txt",
    "trees": "affixes.csv coverage.csv parses.csv problems.csv",
    "words": "words.csv fit.nc",
    "words --fit": "words.csv",
    "wug": f"""
        forms.csv predictions.csv proposed.csv scores.csv scores.png learned-*.csv schemas.nc
        minimal-generalization.nc generalized-context.nc tolerance-principle.nc theory-*.nc
        {_FITS}""",
    "wug --development": "children.csv curves.csv findings.csv input.csv verbs.csv development.png",
}
REPLICATED = ("past-tense", "development", "derivation", "novelty")
"""`replicate` writes the files of these commands, each in a subfolder."""


def variant(command: str, values: Mapping[str, Any]) -> str:
    """The command, with any option that has names of its own."""
    given = (f"{command} --{option}" for option, value in values.items() if value is not None)
    return next((entry for entry in given if entry in _NAMES), command)


def may_write(command: str, file: str, data_set: str = "") -> bool:
    """Whether the command may write a file of this name. Many disks ignore letter case."""
    patterns = _NAMES.get(command, _ANY).replace("NAME", glob.escape(data_set.lower())).split()
    return any(fnmatchcase(file.lower(), pattern) for pattern in [PAGE, *patterns])
