"""Refit simulated corpora under the defaults, and print the tables of docs/recovery.md.

python benchmarks/recovery.py                         # all three parts
python benchmarks/recovery.py coverage --seed 1
python benchmarks/recovery.py evidence held-out --each 10
"""

import argparse
import time
from pathlib import Path
from typing import Any

import pandas as pd

from wuglab import analysis, models
from wuglab.analysis.calibration.report import TOY
from wuglab.analysis.verbs.paper import markdown_table

PARTS = ("coverage", "evidence", "held-out")
SOURCES = {"open": TOY.grammar.opened(), "closed": TOY.grammar}
WITH_EVIDENCE = [name for name in analysis.zoo.NAMES if name not in ("dop1", "endop")]


def coverage(out: Path | None, **options: Any) -> None:
    """Corpora from a fragment grammar, with and without new stems; each is refitted by default."""
    # The first fit loads or compiles the kernel, which is no part of any corpus's time.
    analysis.recovery(models.FragmentGrammar(), corpora=1, tokens=50, draws=1, figures=False)
    rows = {}
    for name, grammar in SOURCES.items():
        report = analysis.recovery(models.FragmentGrammar(), grammar, **options)
        fits, covered = report.tables["fits"], report.tables["coverage"].loc["FragmentGrammar"]
        rows[name] = {
            "Converged": f"{(fits['converged'] == 'yes').sum()} of {len(fits)}",
            "CPU seconds, mean": f"{fits['seconds'].mean():.1f}",
            "CPU seconds, most": f"{fits['seconds'].max():.1f}",
            **{
                f"Intervals that cover the {parameter} of `{category}`": (
                    f"{row['covered']:.0f} of {row['corpora']:.0f}"
                )
                for parameter in ("discount", "concentration")
                for category, row in covered.loc[parameter].iterrows()
            },
        }
        if out is not None:
            report.write(out / f"coverage-{name}")
    table = pd.DataFrame(rows).rename(columns="Simulated {}".format).rename_axis("Measure")
    print(markdown_table(table), end="\n\n", flush=True)


def confusion(by: str, out: Path | None, **options: Any) -> None:
    """The theories that have an evidence, or else the paper's five."""
    theories = analysis.theories(WITH_EVIDENCE if by == "evidence" else analysis.zoo.FIVE)
    started = time.perf_counter()
    report = analysis.recovery(theories, by=by, **options)
    print(f"By {by}, in {time.perf_counter() - started:.0f} s:", end="\n\n")
    print(markdown_table(report.tables["confusion"]), end="\n\n")
    print(*(f"- {finding}" for finding in report.findings), sep="\n", end="\n\n", flush=True)
    if out is not None:
        report.write(out / by)


def main() -> None:
    """Print Markdown tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--corpora", type=int, default=100, help="for coverage")
    parser.add_argument("--each", type=int, default=10, help="corpora a theory, for confusion")
    parser.add_argument("--tokens", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--out", type=Path, help="a folder for the whole reports")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    options = {"tokens": given.tokens, "seed": given.seed, "workers": given.workers}
    options["figures"] = given.out is not None
    for part in given.parts or PARTS:
        if part == "coverage":
            coverage(given.out, corpora=given.corpora, **options)
        else:
            confusion(part, given.out, corpora=given.each, **options)


if __name__ == "__main__":
    main()
