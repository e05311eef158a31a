"""`wuglab past-tense`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import grammar_options as grammar
from ..common import Chains, Out, Seed, Warmup, Workers, emit, note


def command(
    corpus: Annotated[
        Path | None,
        typer.Argument(
            help="CHAT, CoNLL-U or word/TAG text in English: a file, a folder or an archive.",
            show_default="english-verbs",
        ),
    ] = None,
    trees: Annotated[Path | None, typer.Option(help="Verb trees, in place of CORPUS.")] = None,
    fits: Annotated[
        list[Path] | None,
        typer.Option("--fit", help="Test this saved fit, and fit nothing. Repeatable."),
    ] = None,
    verbs: Annotated[
        list[str] | None,
        typer.Option(
            "--verb",
            help="Show blocking and defaultness for this verb, real or made up. Repeatable.",
            show_default="go, walk, wug",
        ),
    ] = None,
    ratings: Annotated[
        Path | None, typer.Option(help="Ratings of made-up pasts, such as Albright and Hayes's.")
    ] = None,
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
    """Test how well the five theories inflect irregular, regular and made-up English verbs."""
    from ... import inference
    from ...analysis import zoo
    from ...analysis.verbs import past_tense
    from ...analysis.verbs.wugs import SHOWN_VERBS
    from ...datasets.errors import InputError

    settings = {"discount": discount, "concentration": concentration, "rule_prior": rule_prior}
    options = {"seating": seating, "chains": chains, "warmup": warmup, "draws": draws, "seed": seed}
    if corpus and trees:
        raise InputError("give either CORPUS or --trees")
    if fits:
        if models or any(value is not None for value in (*settings.values(), warmup, draws)):
            raise InputError("a saved fit has its own model and settings; give --fit alone")
        theories, options = [inference.load(path) for path in fits], {}
    else:
        theories = zoo.theories(models or zoo.FIVE, **settings)
    note(f"Testing {', '.join(zoo.named(theories))}")
    report = past_tense(
        theories,
        grammar.read_corpus(trees) if trees else corpus,
        verbs=verbs or SHOWN_VERBS,
        ratings=ratings,
        figures=out is not None,
        workers=workers,
        **options,
    )
    emit(report, out)
