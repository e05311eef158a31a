"""`wuglab evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from ...datasets.errors import InputError
from .. import grammar_options as grammar
from ..common import Out, emit, note
from ..tree_options import Trees

Measures = Annotated[
    list[str] | None,
    typer.Option(
        "--measure", help="held-out, evidence or predictive. Repeatable.", show_default="all"
    ),
]
Test = Annotated[
    Path | None, typer.Option(help="Held-out trees to score.", show_default="a tenth of FILE")
]
TestColumns = Annotated[
    str | None, typer.Option(help="The columns of --test.", show_default="FILE's, if it has them")
]
Folds = Annotated[int | None, typer.Option(min=2, help="Cross-validate in this many folds.")]
By = Annotated[str, typer.Option(help="What is held out and counted: token or type.")]
Sweeps = Annotated[
    int | None, typer.Option(help="More make the evidence more exact.", show_default="by size")
]
Particles = Annotated[
    int | None,
    typer.Option(min=2, help="Estimate the evidence with so many particles; for small corpora."),
]
Tokens = Annotated[
    int | None, typer.Option(min=1, help="Size of simulated corpora.", show_default="up to 20,000")
]


def command(
    *,
    trees: Trees,
    models: grammar.Models = None,
    measures: Measures = None,
    test: Test = None,
    test_columns: TestColumns = None,
    folds: Folds = None,
    by: By = "token",
    sweeps: Sweeps = None,
    particles: Particles = None,
    tokens: Tokens = None,
    settings: grammar.Settings,
    run: grammar.SeatedRun,
    out: Out = None,
) -> None:
    """Rank theories by held-out words and by evidence, and check what corpora they predict."""
    corpus, theories = trees.read(), settings.theories(models)
    if test is None and test_columns is not None:
        raise InputError("--test-columns goes only with --test")
    held = None if test is None else trees.read_held_out(test, test_columns)
    for sentence in getattr(held, "notes", ()):
        note(sentence)
    from ...analysis.evaluation.report import MEASURES, evaluate

    grammar.note_fitting(theories, corpus)
    report = evaluate(
        theories,
        corpus,
        measures=measures or MEASURES,
        test=held,
        folds=folds,
        by=by,
        sweeps=sweeps,
        particles=particles,
        tokens=tokens,
        figures=out is not None,
        **vars(run),
    )
    emit(report, out)
