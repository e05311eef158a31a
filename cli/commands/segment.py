"""`wuglab segment`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ..common import Out, Run, data_set, emit, note, refuse
from ..grammar_options import Checkpoint, Concentration, Discount

Pair = tuple[float, float] | None


@dataclass
class Theory:
    """The grammar and the model to fit."""

    grammar: Annotated[
        str, typer.Option(help="A grammar file, or collocation, unigram, syllable or stem-suffix.")
    ] = "collocation"
    levels: Annotated[
        int | None, typer.Option(min=0, help="Levels of collocations above the word.")
    ] = None
    vowels: Annotated[
        str, typer.Option(help="The vowels of the syllable grammar, with spaces between.")
    ] = ""
    model: Annotated[str, typer.Option(help="adaptor, fragment or pcfg.")] = "adaptor"
    discount: Discount = None
    concentration: Concentration = None
    discount_prior: Annotated[
        Pair, typer.Option(metavar="ALPHA BETA", help="Learn the discount under this Beta prior.")
    ] = None
    concentration_prior: Annotated[
        Pair,
        typer.Option(metavar="SHAPE SCALE", help="Learn the concentration under this Gamma prior."),
    ] = None
    rule_prior: Annotated[float, typer.Option(help="The weight of a rule that has none.")] = 1.0
    fixed_rules: Annotated[
        bool, typer.Option("--fixed-rules", help="Keep the rules' probabilities as they are given.")
    ] = False

    def make(self, strings: Any, vowels: list[str]) -> tuple[Any, Any]:
        """The grammar for these strings, and the model."""
        from ... import models
        from ...analysis.segmentation import make_grammar, make_model
        from ...datasets.grammar_templates import fix_weights
        from ...models.base import require_positive

        settings: dict[str, Any] = {"discount": self.discount, "concentration": self.concentration}
        if self.discount_prior:
            settings["discount"] = models.Beta(*self.discount_prior)
        if self.concentration_prior:
            shape, scale = self.concentration_prior
            rate = 1 / require_positive("the scale", scale)
            settings["concentration"] = models.Gamma(shape, rate)
        rules = make_grammar(self.grammar, strings, self.levels, vowels)
        rules = fix_weights(rules, self.rule_prior) if self.fixed_rules else rules
        return rules, make_model(self.model, rules, rule_prior=self.rule_prior, **settings)


@dataclass
class StringRun(Run):
    """The options of the sampler on strings."""

    start: Annotated[str, typer.Option(help="The first analyses: incremental or batch.")] = (
        "incremental"
    )
    resample_labels: Annotated[
        bool, typer.Option("--labels/--no-labels", help="Resample the tables' labels.")
    ] = True
    blocks: Annotated[bool, typer.Option(help="Change all tokens of a piece at once.")] = True
    anneal: Annotated[float, typer.Option(min=1, help="The first sweep's temperature.")] = 1.0
    anneal_sweeps: Annotated[
        int | None, typer.Option(min=0, help="Sweeps to cool over.", show_default="half the warmup")
    ] = None
    skip_unparsable: Annotated[
        bool, typer.Option("--skip-unparsable", help="Leave lines with no parse uncut, and go on.")
    ] = False
    checkpoint: Checkpoint = None


def command(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(
            help="One utterance a line, with spaces between symbols.",
            show_default="english-utterances",
        ),
    ] = None,
    *,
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
    category: Annotated[
        list[str] | None,
        typer.Option(help="Cut at this category. Repeatable.", show_default="Word"),
    ] = None,
    fit: Annotated[
        Path | None, typer.Option(help="Apply this saved fit to the file, and learn nothing.")
    ] = None,
    theory: Theory,
    run: StringRun,
    out: Out = None,
) -> None:
    """Segment utterances into words, or words into morphemes, with an adaptor grammar."""
    _refuse_idle_options(context, theory, run, fit)
    from ... import datasets, inference
    from ...analysis.segmentation import apply_fit, segment
    from ...datasets.named.english_utterances import VOWELS
    from ...datasets.strings import letters

    vowels = letters(theory.vowels.replace(" ", "")) if characters else theory.vowels.split()
    if strings := data_set(file or "english-utterances", datasets.Strings):
        refuse(context, "characters", "boundary", beside=strings.name)
        vowels = vowels or list(VOWELS)
    else:
        strings = datasets.read_strings(file or "", characters=characters, boundary=boundary)
    scoring: dict[str, Any] = {"category": category, "gold": gold}
    if fit is not None:
        saved = inference.load(fit)
        return emit(apply_fit(saved, strings, **scoring, seed=run.seed, workers=run.workers), out)

    rules, model = theory.make(strings, vowels)
    note(f"Fitting {model.name} to {len(strings):,} utterances")
    report = segment(strings, rules, model, **scoring, figures=out is not None, **vars(run))
    return emit(report, out)


def _refuse_idle_options(
    context: typer.Context, theory: Theory, run: StringRun, fit: Path | None
) -> None:
    if fit is not None:
        refuse(context, *vars(theory), *vars(run).keys() - {"seed", "workers"}, beside="--fit")
    for name in ("discount", "concentration"):
        if getattr(theory, name) is not None:
            refuse(context, f"{name}_prior", beside=f"--{name}")
        if theory.model == "pcfg":
            refuse(context, name, f"{name}_prior", beside="--model pcfg")
    if theory.grammar != "syllable":
        refuse(context, "vowels", beside=f"--grammar {theory.grammar}")
    if run.anneal == 1:
        refuse(context, "anneal_sweeps", beside="no --anneal")
