"""Inflection classes, derived from the spelling of a lemma and one of its forms."""

import re
from itertools import takewhile
from typing import NamedTuple

from ..errors import InputError, excerpt
from ..tree import Tree, as_tree

REGULAR_CLASS = {"BARE": "0", "3SG": "s", "PROG": "ing", "PAST": "ed", "PART": "ed"}
"""Each slot of the paradigm, with its regular class. PART is the past participle."""

SLOTS = tuple(REGULAR_CLASS)
PAST_SLOTS = ("PAST", "PART")

_SYLLABLE = re.compile(r"(.*?(?:qu)?)([aeiou]+[wy]?|y)((?:[^aeiouy])*)(e?)")
_ENDINGS = (("", ""), ("en", "+n"), ("n", "+n"), ("ne", "+n"), ("t", "+t"), ("d", "+d"))
_NO_VOWEL_CHANGE = ("lay", "pay")  # laid and paid are odd only in spelling, unlike said


class Inflected(NamedTuple):
    """A verb's lemma, slot and inflection class."""

    lemma: str
    slot: str
    inflection: str

    @property
    def tree(self) -> Tree:
        """The stem beside its inflection."""
        inflection = Tree("INFL", [Tree(self.slot, [self.inflection])])
        return Tree("V", [Tree("STEM", [self.lemma]), inflection])

    @property
    def regular(self) -> bool:
        """Whether the class is the slot's regular one."""
        return self.inflection == REGULAR_CLASS[self.slot]


def verb_tree(lemma: str, slot: str, form: str | None = None) -> Tree:
    """The tree of any verb, real or made up. With no form, that of its regular form.

    >>> print(verb_tree("sing", "PAST", "sang"))
    (V (STEM sing) (INFL (PAST i>a)))
    >>> print(verb_tree("wug", "PAST"))
    (V (STEM wug) (INFL (PAST ed)))
    """
    lemma = lemma.strip().casefold()
    return Inflected(lemma, slot.upper(), inflection_class(lemma, slot, form)).tree


def verb_parts(tree: Tree | str) -> Inflected:
    """The lemma, slot and class of a tree that `verb_tree` built."""
    tree = as_tree(tree)
    labels = [node.label for node in tree.subtrees()]
    if len(tree.leaves) == 2 and labels[-1] in SLOTS:
        parts = Inflected(tree.leaves[0], labels[-1], tree.leaves[1])
        if parts.tree == tree:
            return parts
    raise InputError(f"{excerpt(tree)} is not like (V (STEM sing) (INFL (PAST i>a)))")


def is_regular(tree: Tree | str) -> bool:
    """Whether a verb's tree has the regular class of its slot."""
    return verb_parts(tree).regular


def inflection_class(lemma: str, slot: str, form: str | None = None) -> str:
    """The class that turns the lemma into the form. Only PAST and PART have irregular ones.

    `0` is no change, `i>a` a change of the last vowel (`_e` is a silent e after it), and `+n`,
    `+t` and `+d` are endings. Any other change is written as the two differing ends.

    >>> pairs = [("stop", "stopped"), ("ring", "rang"), ("keep", "kept"), ("go", "went")]
    >>> [inflection_class(lemma, "PAST", form) for lemma, form in pairs]
    ['ed', 'i>a', 'ee>e+t', 'go>went']
    """
    slot, lemma = slot.upper(), lemma.strip().casefold()
    if slot not in SLOTS:
        raise InputError(f"the slot {excerpt(slot)} is not one of {', '.join(SLOTS)}")
    if not lemma or (form is not None and not form.strip()):
        raise InputError("a verb's lemma and form cannot be empty")
    if form is None or slot not in PAST_SLOTS:
        return REGULAR_CLASS[slot]
    form = form.strip().casefold()
    if form in regular_pasts(lemma):
        return REGULAR_CLASS[slot]
    if form == lemma:
        return "0"
    if form.endswith(("ought", "aught")):
        return ">ought"
    return _vowel_and_ending(lemma, form) or _differing_ends(lemma, form)


def regular_pasts(lemma: str) -> set[str]:
    """Every way in which the lemma plus -ed may be spelled."""
    spellings = {f"{lemma}ed", f"{lemma}'d", f"{lemma}{lemma[-1]}ed"}
    if lemma.endswith("e"):
        spellings.add(f"{lemma}d")
    if lemma.endswith("y"):
        spellings.add(f"{lemma[:-1]}ied")
    if lemma.endswith("c"):
        spellings.add(f"{lemma}ked")
    if lemma.endswith(_NO_VOWEL_CHANGE):
        spellings.add(f"{lemma[:-1]}id")
    return spellings


def _last_syllable(word: str) -> tuple[str, str, str] | None:
    """All before the last spoken vowel, that vowel, and the consonants after it, undoubled."""
    parts = _SYLLABLE.fullmatch(word)
    if parts is None:
        return None
    onset, vowel, coda, silent_e = parts.groups()
    single = re.sub(r"(.)\1$|c(k)$", r"\1\2", coda)
    return onset, vowel + "_e" * bool(silent_e and single == coda), single


def _vowel_and_ending(lemma: str, form: str) -> str | None:
    stem, changes = _last_syllable(lemma), []
    for ending, label in _ENDINGS:
        base = _last_syllable(form.removesuffix(ending)) if form.endswith(ending) else None
        if stem and base and (stem[0], stem[2]) == (base[0], base[2]):
            if stem[1] != base[1]:
                changes.append(f"{stem[1]}>{base[1]}{label}")
            elif label:
                return label
    return changes[0] if changes else None


def _differing_ends(lemma: str, form: str) -> str:
    pairs = zip(lemma, form, strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    return f"{lemma[shared:]}>{form[shared:]}"
