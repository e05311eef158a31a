"""`wuglab segment`."""

from pathlib import Path
from typing import Annotated

import typer

from ...datasets.errors import InputError
from ..common import Chains, Draws, Out, Seed, Warmup, Workers, emit, note

Pair = tuple[float, float] | None

_FOR_A_SAVED_FIT = {"file", "fit", "category", "characters", "boundary", "gold"}


def command(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(
            help="One utterance a line, with spaces between symbols.",
            show_default="an embedded sample",
        ),
    ] = None,
    grammar: Annotated[
        str, typer.Option(help="A grammar file, or unigram, collocation, syllable or stem-suffix.")
    ] = "unigram",
    levels: Annotated[
        int | None, typer.Option(min=0, help="Levels of collocations above the word.")
    ] = None,
    vowels: Annotated[
        str, typer.Option(help="The vowels of the syllable grammar, with spaces between.")
    ] = "",
    category: Annotated[
        list[str] | None,
        typer.Option(help="Cut at this category. Repeatable.", show_default="Word"),
    ] = None,
    characters: Annotated[
        bool,
        typer.Option("--characters", help="Each letter is a symbol; spaces are true boundaries."),
    ] = False,
    boundary: Annotated[
        str | None, typer.Option(help="The symbol that marks true boundaries, such as ';eword'.")
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(help="The true words to score against, a line an utterance.")
    ] = None,
    fit: Annotated[
        Path | None, typer.Option(help="Apply this saved fit to the file, and learn nothing.")
    ] = None,
    model: Annotated[str, typer.Option(help="adaptor, fragment or pcfg.")] = "adaptor",
    discount: Annotated[
        float | None, typer.Option(help="Fix the discount a.", show_default="learned")
    ] = None,
    concentration: Annotated[
        float | None, typer.Option(help="Fix the concentration b.", show_default="learned")
    ] = None,
    discount_prior: Annotated[
        Pair, typer.Option(metavar="ALPHA BETA", help="Learn a under this Beta prior.")
    ] = None,
    concentration_prior: Annotated[
        Pair, typer.Option(metavar="SHAPE SCALE", help="Learn b under this Gamma prior.")
    ] = None,
    rule_prior: Annotated[float, typer.Option(help="The weight of a rule that has none.")] = 1.0,
    fixed_rules: Annotated[
        bool, typer.Option("--fixed-rules", help="Keep the rules' probabilities as they are given.")
    ] = False,
    start: Annotated[
        str, typer.Option(help="The first analyses: merged, batch or incremental.")
    ] = "merged",
    labels: Annotated[bool, typer.Option(help="Resample the tables' labels.")] = True,
    anneal: Annotated[float, typer.Option(min=1, help="The first sweep's temperature.")] = 1.0,
    anneal_sweeps: Annotated[
        int | None, typer.Option(min=0, help="Sweeps to cool over.", show_default="half the warmup")
    ] = None,
    skip_unparsable: Annotated[
        bool, typer.Option("--skip-unparsable", help="Leave lines with no parse uncut, and go on.")
    ] = False,
    chains: Chains = 4,
    warmup: Warmup = None,
    draws: Draws = None,
    seed: Seed = 0,
    workers: Workers = None,
    out: Out = None,
) -> None:
    """Segment utterances into words, or words into morphemes, with an adaptor grammar."""
    from ... import datasets, inference, models
    from ...analysis.segmentation import apply_fit, make_grammar, make_model, segment
    from ...datasets.grammar_templates import fix_weights
    from ...datasets.named import english_utterances
    from ...datasets.strings import letters
    from ...models.base import require_positive

    if file is None:
        strings, vowels = english_utterances.load(), vowels or " ".join(english_utterances.VOWELS)
    else:
        strings = datasets.read_strings(file, characters=characters, boundary=boundary)
    if fit is not None:
        for option in context.command.params:
            is_set = context.params[option.name] != option.default
            if is_set and option.name not in {*_FOR_A_SAVED_FIT, "seed", "workers", "out"}:
                raise InputError(f"{option.opts[0]} has no effect with --fit; leave it out")
        saved = inference.load(fit)
        report = apply_fit(saved, strings, category=category, gold=gold, seed=seed, workers=workers)
        return emit(report, out)

    if (discount is not None and discount_prior) or (concentration and concentration_prior):
        raise InputError("a discount or concentration is either fixed or given a prior, not both")
    settings: dict[str, object] = {"discount": discount, "concentration": concentration}
    if discount_prior:
        settings["discount"] = models.Beta(*discount_prior)
    if concentration_prior:
        shape, scale = concentration_prior
        settings["concentration"] = models.Gamma(shape, 1 / require_positive("the scale", scale))
    symbols = letters(vowels.replace(" ", "")) if characters else vowels.split()
    rules = make_grammar(grammar, strings, levels, symbols)
    rules = fix_weights(rules, rule_prior) if fixed_rules else rules
    theory = make_model(model, rules, rule_prior=rule_prior, **settings)
    note(f"Fitting {theory.name} to {len(strings):,} utterances")
    report = segment(
        strings,
        rules,
        theory,
        category=category,
        gold=gold,
        skip_unparsable=skip_unparsable,
        figures=out is not None,
        start=start,
        resample_labels=labels,
        anneal=anneal,
        anneal_sweeps=anneal_sweeps,
        chains=chains,
        warmup=warmup,
        draws=draws,
        seed=seed,
        workers=workers,
    )
    return emit(report, out)
