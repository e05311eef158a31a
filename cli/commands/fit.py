"""`wuglab fit`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import grammar_options as grammar
from ..common import Chains, Draws, Out, Seed, Warmup, Workers, emit, note


def command(
    file: grammar.CorpusFile = None,
    counts: grammar.Counts = None,
    model: Annotated[str, typer.Option(help=f"{grammar.MODEL_NAMES}.")] = "fragment-grammar",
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
        Path | None, typer.Option(help="Save here each minute; the same command resumes from it.")
    ] = None,
    out: Out = Path("results/fit"),
) -> None:
    """Fit one theory to a corpus of trees, and show what it stores."""
    corpus = grammar.read_corpus(file, counts)
    from ... import inference
    from ...analysis import zoo
    from ...analysis.fit_summary import summarize

    settings = {"discount": discount, "concentration": concentration, "rule_prior": rule_prior}
    (theory,) = zoo.theories([model], **settings)
    note(f"Fitting {theory!r} to {corpus!r}")
    options = {"chains": chains, "warmup": warmup, "draws": draws, "seed": seed, "workers": workers}
    fit = inference.fit(theory, corpus, seating=seating, checkpoint=checkpoint, **options)
    emit(summarize(fit), out)
