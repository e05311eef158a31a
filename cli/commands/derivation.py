"""`wuglab derivation`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import grammar_options as grammar
from ..common import Chains, Draws, Out, Seed, Warmup, Workers, emit, note

Published = Annotated[
    list[Path] | None,
    typer.Option(help="A table of affix and P, P* or mean rank, used in place of the corpus's."),
]


def command(
    file: grammar.CorpusFile = None,
    counts: grammar.Counts = None,
    models: grammar.Models = None,
    published: Published = None,
    seating: grammar.Seating = "by_type",
    discount: grammar.Discount = None,
    concentration: grammar.Concentration = None,
    rule_prior: grammar.RulePrior = None,
    chains: Chains = 4,
    warmup: Warmup = None,
    draws: Draws = None,
    seed: Seed = 0,
    workers: Workers = None,
    out: Out = Path("results/derivation"),
) -> None:
    """Rank suffixes by productivity, find the cue that each theory follows, and order suffixes."""
    corpus = grammar.read_corpus(file, counts)
    from ...analysis import zoo
    from ...analysis.derivation import derivation_report

    settings = {"discount": discount, "concentration": concentration, "rule_prior": rule_prior}
    theories = zoo.theories(models or zoo.FIVE, **settings)
    note(f"Fitting {', '.join(model.name for model in theories)} to {corpus!r}")
    options = {"chains": chains, "warmup": warmup, "draws": draws, "seed": seed, "workers": workers}
    emit(derivation_report(theories, corpus, published or (), seating=seating, **options), out)
