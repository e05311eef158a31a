"""Regular English inflection, undone."""

import re

from .affixes import undo_spelling

_ENDINGS = {"V": ("ed", "ing", "eth"), "A": ("er", "est")}
_TAKES_ES = re.compile(r"(?:[sxzo]|[cs]h)es$")


def regular_lemmas(form: str, category: str) -> list[str]:
    """The words of this category that `form` would be an inflection of, if they exist.

    >>> regular_lemmas("ponies", "N")
    ['ponie', 'pony']
    """
    lemmas: list[str] = []
    if not form.endswith(("s", "ed", "ing", "eth", "er", "est", "men")):
        return lemmas
    if category in ("N", "V") and form.endswith("s") and not form.endswith("ss"):
        lemmas.append(form[:-1])
        if form.endswith("ies"):
            lemmas.append(form[:-3] + "y")
        elif _TAKES_ES.search(form):
            lemmas.append(form[:-2])
    if category == "N" and form.endswith("men"):
        lemmas.append(form[:-2] + "an")
    for ending in _ENDINGS.get(category, ()):
        if form.endswith(ending) and len(form) > len(ending) + 1:
            lemmas += undo_spelling(form[: -len(ending)], ending)
    return lemmas
