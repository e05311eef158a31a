"""`wuglab evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .. import grammar_options as grammar
from ..common import Chains, Draws, Out, Seed, Warmup, Workers, emit, note

Measures = Annotated[
    list[str] | None,
    typer.Option(
        "--measure", help="Repeat for each: held-out, evidence or predictive.", show_default="all"
    ),
]
Test = Annotated[
    Path | None, typer.Option(help="Held-out trees to score.", show_default="a tenth of FILE")
]
Folds = Annotated[int | None, typer.Option(min=2, help="Cross-validate in this many folds.")]
By = Annotated[str, typer.Option(help="What is held out and counted: token or type.")]
Particles = Annotated[
    int | None,
    typer.Option(min=2, help="More make the evidence more exact.", show_default="by size"),
]
Tokens = Annotated[
    int | None, typer.Option(min=1, help="Size of simulated corpora.", show_default="up to 20,000")
]


def command(
    file: grammar.CorpusFile = None,
    counts: grammar.Counts = None,
    models: grammar.Models = None,
    measures: Measures = None,
    test: Test = None,
    folds: Folds = None,
    by: By = "token",
    particles: Particles = None,
    tokens: Tokens = None,
    seating: grammar.Seating = "by_type",
    discount: grammar.Discount = None,
    concentration: grammar.Concentration = None,
    rule_prior: grammar.RulePrior = None,
    chains: Chains = 4,
    warmup: Warmup = None,
    draws: Draws = None,
    seed: Seed = 0,
    workers: Workers = None,
    out: Out = Path("results/evaluate"),
) -> None:
    """Rank theories by held-out words and by evidence, and check what corpora they predict."""
    corpus = grammar.read_corpus(file, counts)
    held = None if test is None else grammar.read_corpus(test)
    from ...analysis import zoo
    from ...analysis.evaluation.report import MEASURES, evaluate

    settings = {"discount": discount, "concentration": concentration, "rule_prior": rule_prior}
    theories = zoo.theories(models or zoo.FIVE, **settings)
    note(f"Evaluating {', '.join(model.name for model in theories)} on {corpus!r}")
    options: dict[str, Any] = {"chains": chains, "warmup": warmup, "draws": draws, "seed": seed}
    options |= {"seating": seating, "workers": workers, "particles": particles, "tokens": tokens}
    chosen = measures or MEASURES
    emit(evaluate(theories, corpus, measures=chosen, test=held, folds=folds, by=by, **options), out)
