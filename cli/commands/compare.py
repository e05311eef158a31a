"""`wuglab compare`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import grammar_options as grammar
from ..common import Chains, Draws, Out, Seed, Warmup, Workers, emit, note


def command(
    file: grammar.CorpusFile = None,
    counts: grammar.Counts = None,
    models: grammar.Models = None,
    seating: grammar.Seating = "by_type",
    discount: grammar.Discount = None,
    concentration: grammar.Concentration = None,
    rule_prior: grammar.RulePrior = None,
    chains: Chains = 4,
    warmup: Warmup = None,
    draws: Draws = None,
    seed: Seed = 0,
    workers: Workers = None,
    checkpoint: Annotated[
        Path | None, typer.Option(help="A folder to save to each minute, and to resume from.")
    ] = None,
    out: Out = Path("results/compare"),
) -> None:
    """Fit the five theories to a corpus and compare their productivity with Baayen's P and P*."""
    corpus = grammar.read_corpus(file, counts)
    from ...analysis import zoo
    from ...analysis.comparison import compare

    settings = {"discount": discount, "concentration": concentration, "rule_prior": rule_prior}
    theories = zoo.theories(models or zoo.FIVE, **settings)
    note(f"Fitting {', '.join(model.name for model in theories)} to {corpus!r}")
    options = {"chains": chains, "warmup": warmup, "draws": draws, "seed": seed}
    emit(
        compare(
            theories, corpus, seating=seating, workers=workers, checkpoint=checkpoint, **options
        ),
        out,
    )
