"""The options of the commands that fit grammar theories to trees."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from .common import Run, note

Seating = Annotated[
    str | None,
    typer.Option(
        help="by_token, the posterior; or by_type, where all tokens of a word share one analysis.",
        show_default="by_token",
    ),
]
Vocabulary = Annotated[
    str | None,
    typer.Option(help="open, so that a stem can be new; or closed.", show_default="open"),
]
Original = Annotated[
    bool,
    typer.Option(
        "--original",
        help="Follow the original program, not the posterior: by type, closed, a = 0.5, b = 100, "
        "and a set number of sweeps from computing every word.",
    ),
]
Discount = Annotated[float | None, typer.Option(help="Fix the discount.", show_default="learned")]
Concentration = Annotated[
    float | None, typer.Option(help="Fix the concentration.", show_default="learned")
]
RulePrior = Annotated[float | None, typer.Option(help="Weight on each rule.", show_default="1")]
MODEL_NAMES = (
    "full-parsing, full-listing, dop1, endop, fragment-grammar, tree-substitution-grammar or "
    "affix-grammar"
)
Models = Annotated[
    list[str] | None,
    typer.Option("--model", help=f"{MODEL_NAMES}. Repeatable.", show_default="the first five"),
]
Checkpoint = Annotated[
    Path | None, typer.Option(help="Save here each minute; the same command resumes from it.")
]


@dataclass
class Settings:
    """What the theories are told in place of learning it."""

    discount: Discount = None
    concentration: Concentration = None
    rule_prior: RulePrior = None

    def theories(self, names: Iterable[str] | None) -> list[Any]:
        """The theories of these names, or the five."""
        from ..analysis import zoo

        return zoo.theories(names or zoo.FIVE, **vars(self))


@dataclass
class SeatedRun(Run):
    """The options of a sampler on trees."""

    seating: Seating = "by_token"
    vocabulary: Vocabulary = "open"


@dataclass
class GrammarRun(SeatedRun):
    """The same with `--original`, which must know whether the other two were given."""

    seating: Seating = None
    vocabulary: Vocabulary = None
    original: Original = False


def note_fitting(theories: Iterable[Any], data: object) -> None:
    """Say what is about to run, and how the data were read."""
    for sentence in getattr(data, "notes", ()):
        note(sentence)
    note(f"Fitting {', '.join(model.name for model in theories)} to {str(data).strip('<>')}")
