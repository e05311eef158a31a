"""`wuglab past-tense`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ...datasets.errors import InputError
from .. import grammar_options as grammar
from ..common import Out, data_set, emit, note, refuse
from ..tree_options import Trees


def command(
    *,
    context: typer.Context,
    path: Annotated[
        Path | None,
        typer.Argument(
            help="CHAT, CoNLL-U or word/TAG text in English: a file, a folder or an archive.",
            show_default="english-verbs",
        ),
    ] = None,
    trees: Annotated[Path | None, typer.Option(help="Verb trees, in place of PATH.")] = None,
    columns: Annotated[
        str | None, typer.Option(help="The columns of --trees, as in tree=Parse,count=3.")
    ] = None,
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
    settings: grammar.Settings,
    run: grammar.GrammarRun,
    checkpoint: grammar.Checkpoint = None,
    out: Out = None,
) -> None:
    """Test how well the five theories inflect irregular, regular and made-up English verbs."""
    from ... import inference
    from ...analysis.verbs import past_tense
    from ...analysis.verbs.wugs import SHOWN_VERBS
    from ...datasets.corpus import Corpus

    options: dict[str, Any]
    if path and trees:
        raise InputError("give either PATH or --trees")
    if not trees:
        refuse(context, "columns", beside="no --trees")
    if fits:
        refuse(
            context,
            "models",
            "checkpoint",
            *vars(settings),
            *vars(run).keys() - {"seed", "workers"},
            beside="--fit",
        )
        theories, options = [inference.load(file) for file in fits], {"workers": run.workers}
        note(f"Testing {', '.join(fit.model.name for fit in theories)}")
    else:
        theories, options = settings.theories(models), dict(vars(run), checkpoint=checkpoint)
        grammar.note_fitting(theories, path or trees or "english-verbs")
    report = past_tense(
        theories,
        Trees(trees, columns=columns).read()
        if trees
        else path and (data_set(path, Corpus) or path),
        verbs=verbs or SHOWN_VERBS,
        ratings=ratings,
        figures=out is not None,
        **options,
    )
    emit(report, out)
