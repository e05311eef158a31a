"""Stems, suffixes and spelling changes are each reused in proportion to their past use."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from ...datasets.errors import InputError
from ..base import require_fraction, require_positive, require_whole
from ..memoizer import pitman_yor
from ..places import place
from ..primitives import Urn, Urns
from ..settings import Hyperparameter, check_concentration, check_discount, checked
from .letters import EDGE, LetterModel
from .mdl import MorphologyModel
from .spelling import NO_CHANGE, Alphabet, Analysis, Change, join

KINDS = ("keep", "delete", "double", "insert", "replace", "expand")
"""What may happen to a stem's last letter: bik-ed, stopp-ed, foxe-s, carri-ed and carrie-s."""
REACH = 3
"""How many of a stem's letters a change sees. Three tell stop from stoop."""


class Inventory(NamedTuple):
    """What words are made from: the base distributions of the memoizers."""

    alphabet: Alphabet
    suffixes: tuple[str, ...]
    """Encoded and sorted, so the empty suffix is first."""
    letters: LetterModel


class PitmanYorMorphology(MorphologyModel):
    """Each word type is a memoized stem, a memoized suffix, and a change memoized by context.

    `discount` and `concentration` are the stems', and are learned unless given. `change_rate` is
    the chance of a change in a context never met. `suffixes` lists the candidates; left out, they
    are those of an MDL analysis that form paradigms, down to a cohesion of `min_cohesion`.
    """

    discount: Hyperparameter = None
    concentration: Hyperparameter = None
    suffix_concentration: float = 1.0
    change_concentration: float = 1.0
    change_rate: float = 0.2
    suffixes: Collection[str] | None = None
    min_cohesion: float = 0.3
    vowels: Collection[str] | None = None
    min_stem: int = 3
    max_suffix: int = 8

    def __post_init__(self) -> None:
        checked(self.discount, check_discount)
        checked(self.concentration, check_concentration)
        for name in ("suffix_concentration", "change_concentration", "change_rate"):
            require_positive(name, getattr(self, name))
        require_fraction("change_rate", self.change_rate)
        require_positive("min_cohesion", self.min_cohesion, or_zero=True)
        require_whole("min_stem", self.min_stem)
        require_whole("max_suffix", self.max_suffix)
        if isinstance(self.suffixes, str):
            raise InputError(f"suffixes must be a list, such as [{self.suffixes!r}]")
        self._hold_as_text("suffixes")
        self._hold_as_text("vowels")

    def program(self, inventory: Inventory) -> Callable[[], Analysis]:
        """A function that draws one word's analysis, from restaurants that start empty."""
        alphabet, suffixes, letters = inventory
        letter = Urns(lambda past: Urn(letters.outcomes, letters.weights(past), "letter", False))
        other = Urns(lambda but: Urn(alphabet.letters.replace(but, ""), 1.0, "other", False))
        kind = Urn(KINDS, self.kind_weights, "kind", learns=False)

        @pitman_yor(self.discount, self.concentration)
        def stem() -> str:
            spelled = EDGE + EDGE
            while (following := letter(spelled[-2:])) != EDGE:
                spelled += following
            return spelled[2:]

        suffix = pitman_yor(0.0, self.suffix_concentration, name="suffix")(
            Urn(suffixes, 1.0, "ending", learns=False)
        )

        @pitman_yor(0.0, self.change_concentration)
        def change(context: str) -> Change:
            last = context[REACH - 1]
            match kind():
                case "delete":
                    return last, ""
                case "double":
                    return "", last
                case "insert":
                    return "", other(last)
                case "replace":
                    return last, other(last)
                case "expand":
                    return last, other(last) + other("")
            return NO_CHANGE

        def word() -> Analysis:
            base, ending = stem(), suffix()
            return (
                base,
                ending,
                change(alphabet.context(base, ending, REACH)) if ending else NO_CHANGE,
            )

        return word

    def __call__(self, inventory: Inventory, words: int) -> list[str]:
        """The Pyro program: draw so many words."""
        draw, drawn = self.program(inventory), []
        for number in range(words):
            with place(f"word{number}"):
                drawn.append(inventory.alphabet.decode(join(*draw())))
        return drawn

    @property
    def kind_weights(self) -> list[float]:
        """The chance of each of `KINDS` in a context never met."""
        return [1 - self.change_rate] + [self.change_rate / (len(KINDS) - 1)] * (len(KINDS) - 1)


def kind_of(change: Change, last: str) -> str:
    """Which of `KINDS` a change to this last letter is."""
    old, new = change
    if old:
        return ("delete", "replace", "expand")[len(new)]
    return "keep" if not new else "double" if new == last else "insert"
