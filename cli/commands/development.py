"""`wuglab development`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import grammar_options as grammar
from ..common import Chains, Out, Seed, Warmup, Workers, emit, note


def command(
    corpus: Annotated[
        Path | None,
        typer.Argument(
            help="English CHAT transcripts with %mor tiers and ages: a folder or an archive.",
            show_default="growing samples of english-verbs",
        ),
    ] = None,
    first_month: Annotated[int, typer.Option(min=0, help="The age at which to begin.")] = 18,
    last_month: Annotated[int, typer.Option(min=0, help="The age at which to end.")] = 60,
    tokens: Annotated[int, typer.Option(min=1, help="Verb tokens heard each month.")] = 1000,
    models: grammar.Models = None,
    seating: grammar.Seating = "by_type",
    discount: grammar.Discount = None,
    concentration: grammar.Concentration = None,
    rule_prior: grammar.RulePrior = None,
    chains: Chains = 4,
    warmup: Warmup = None,
    draws: Annotated[int | None, typer.Option(min=1, help="Draws per chain.")] = None,
    seed: Seed = 0,
    workers: Workers = None,
    out: Out = None,
) -> None:
    """Follow each theory's past tense month by month, beside the children's own errors."""
    from ...analysis import zoo
    from ...analysis.verbs import development

    settings = {"discount": discount, "concentration": concentration, "rule_prior": rule_prior}
    theories = zoo.theories(models or zoo.FIVE, **settings)
    note(f"Following {', '.join(zoo.named(theories))} through {corpus or 'english-verbs'}")
    report = development(
        theories,
        corpus,
        months=range(first_month, last_month + 1),
        tokens=tokens,
        figures=out is not None,
        seed=seed,
        workers=workers,
        seating=seating,
        chains=chains,
        warmup=warmup,
        draws=draws,
    )
    emit(report, out)
