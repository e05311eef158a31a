"""`wuglab morphology`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..common import Out, Run, data_set, emit, given, note, refuse


def command(
    *,
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(help="Running text, or words with counts.", show_default="english-words"),
    ] = None,
    model: Annotated[
        str, typer.Option(help="mdl for all suffixes, or pitman-yor for inflection.")
    ] = "mdl",
    prior: Annotated[str, typer.Option(help="modified or goldsmith (mdl).")] = "modified",
    count_by: Annotated[str, typer.Option(help="tokens, types or auto (mdl).")] = "auto",
    mcmc: Annotated[
        bool,
        typer.Option(
            help="Give each rule a probability (mdl). --chains, --warmup and --draws imply it."
        ),
    ] = False,
    try_rule: Annotated[
        list[str] | None, typer.Option(help="Show the effect of a rule, such as 'y -> i' (mdl).")
    ] = None,
    suffix: Annotated[
        list[str] | None, typer.Option(help="A candidate suffix (pitman-yor). Repeatable.")
    ] = None,
    analyse: Annotated[
        list[str] | None, typer.Option(help="A word to analyse. Repeatable.")
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(help="Score against a table of word, stem and suffix.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(help="text or counts.", show_default="whichever is clear")
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(help="The columns of a list, by name or number, as in word=Form,count=3."),
    ] = None,
    verbatim: Annotated[bool, typer.Option(help="Keep capitals, digits and signs.")] = False,
    spaced: Annotated[bool, typer.Option(help="Spaces part a word's symbols.")] = False,
    vowels: Annotated[str | None, typer.Option(help="The vowels.", show_default="found")] = None,
    min_stem: Annotated[int, typer.Option(min=1, help="Symbols in the shortest stem.")] = 3,
    max_suffix: Annotated[int, typer.Option(min=1, help="Symbols in the longest suffix.")] = 8,
    run: Run,
    out: Out = None,
) -> None:
    """Learn stems, suffixes and spelling rules from raw text or a word list."""
    from ... import datasets
    from ...analysis.morphology import morphology_report
    from ...models.base import require_one_of
    from ...models.morphology import MDLMorphology, PitmanYorMorphology

    require_one_of("--model", model, "mdl", "pitman-yor")
    settings: dict[str, Any] = {"vowels": vowels, "min_stem": min_stem, "max_suffix": max_suffix}
    options = vars(run)
    theory: MDLMorphology | PitmanYorMorphology
    if model == "mdl":
        refuse(context, "suffix", beside="--model mdl")
        theory = MDLMorphology(prior, count_by=count_by, **settings)
        if not mcmc and not given(context, "chains", "warmup", "draws"):
            options = {"seed": run.seed, "workers": run.workers}
    else:
        refuse(context, "prior", "count_by", "mcmc", "try_rule", beside="--model pitman-yor")
        theory = PitmanYorMorphology(suffixes=suffix or None, **settings)
    source = file or "english-words"
    if words := data_set(source, datasets.WordList):
        refuse(context, "format", "columns", "verbatim", "spaced", beside="the embedded words")
    else:
        words = datasets.read_words(
            source, format, verbatim=verbatim, spaced=spaced, columns=columns
        )
    note(f"Learning from {len(words):,} word types")
    report = morphology_report(
        theory,
        words,
        gold=gold,
        try_rules=try_rule or (),
        analyse=analyse or (),
        figures=out is not None,
        **options,
    )
    emit(report, out)
