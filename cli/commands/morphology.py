"""`wuglab morphology`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ...datasets.errors import InputError
from ..common import Chains, Draws, Out, Seed, Warmup, Workers, emit, note


def command(
    path: Annotated[
        Path | None,
        typer.Argument(help="Running text, or words with counts.", show_default="english-words"),
    ] = None,
    model: Annotated[
        str, typer.Option(help="mdl for all suffixes, or pitman-yor for inflection.")
    ] = "mdl",
    prior: Annotated[
        str | None, typer.Option(help="modified or goldsmith (mdl).", show_default="modified")
    ] = None,
    counts: Annotated[
        str | None, typer.Option(help="Count tokens or types (mdl).", show_default="auto")
    ] = None,
    mcmc: Annotated[bool, typer.Option(help="Give each rule a probability (mdl).")] = False,
    try_rule: Annotated[
        list[str] | None, typer.Option(help="Show the effect of a rule, such as 'y -> i' (mdl).")
    ] = None,
    suffix: Annotated[
        list[str] | None, typer.Option(help="A candidate suffix; may be repeated (pitman-yor).")
    ] = None,
    analyse: Annotated[
        list[str] | None, typer.Option(help="A word to analyse; may be repeated.")
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(help="Score against a table of word, stem and suffix.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(help="text or counts.", show_default="whichever is clear")
    ] = None,
    verbatim: Annotated[bool, typer.Option(help="Keep capitals, digits and signs.")] = False,
    spaced: Annotated[bool, typer.Option(help="Spaces part a word's symbols.")] = False,
    vowels: Annotated[str | None, typer.Option(help="The vowels.", show_default="found")] = None,
    min_stem: Annotated[int, typer.Option(min=1, help="Symbols in the shortest stem.")] = 3,
    max_suffix: Annotated[int, typer.Option(min=1, help="Symbols in the longest suffix.")] = 8,
    chains: Chains = 4,
    warmup: Warmup = None,
    draws: Draws = None,
    seed: Seed = 0,
    out: Out = None,
    workers: Workers = None,
) -> None:
    """Learn stems, suffixes and spelling rules from raw text or a word list."""
    from ... import datasets
    from ...analysis.morphology import morphology_report
    from ...models.base import require_one_of
    from ...models.morphology import MDLMorphology, PitmanYorMorphology

    require_one_of("--model", model, "mdl", "pitman-yor")
    settings: dict[str, Any] = {"vowels": vowels, "min_stem": min_stem, "max_suffix": max_suffix}
    options: dict[str, Any] = {"seed": seed, "workers": workers}
    theory: MDLMorphology | PitmanYorMorphology
    if model == "mdl":
        if suffix:
            raise InputError("--suffix is for --model pitman-yor")
        theory = MDLMorphology(prior or "modified", counts=counts or "auto", **settings)
    elif prior or counts:
        raise InputError("--prior and --counts are for --model mdl")
    else:
        theory = PitmanYorMorphology(suffixes=suffix or None, **settings)
    if mcmc or draws or warmup is not None or model != "mdl":
        options.update(chains=chains, warmup=warmup, draws=draws)
    if path is None:
        words = datasets.load("english-words")
    else:
        words = datasets.read_words(path, format, verbatim=verbatim, spaced=spaced)
    note(f"Learning from {len(words):,} word types")
    report = morphology_report(
        theory,
        words,
        gold=gold,
        try_rules=try_rule or (),
        analyse=analyse or (),
        files=out is not None,
        **options,
    )
    emit(report, out)
