"""A theory of storage, on trees that show how a stem sounds."""

from ..datasets.errors import InputError
from .base import Model
from .grammar_model import GrammarModel


class WithSound(Model):
    """A grammar theory whose trees pair a word's change with the sounds of its last syllable.

    Each segment hangs under its natural class, so a stored fragment is a schema: one that stops at
    the class says "-t after any voiceless stop", and one that goes on says "after k".
    """

    family = "inflection"

    theory: GrammarModel

    def __post_init__(self) -> None:
        if not isinstance(self.theory, GrammarModel):
            raise InputError(f"WithSound takes a theory like FullListing(), not {self.theory!r}")

    @property
    def name(self) -> str:
        return f"{self.theory.name} with sound"
