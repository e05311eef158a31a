"""The usual adaptor grammars for words and morphemes, made for a corpus's alphabet.

They follow Johnson and Goldwater (2009), and Johnson, Griffiths and Goldwater (2007).
"""

from __future__ import annotations

from collections.abc import Collection, Iterable

from .errors import InputError
from .files import normalize
from .grammar import Adaptor, Grammar
from .strings import Strings, letters
from .tree import Tree

MAX_LEVELS = 9
FIXED_WEIGHT = 1e20

Alphabet = Strings | Iterable[str]


def unigram_grammar(alphabet: Alphabet) -> Grammar:
    """An utterance is a sequence of stored `Word`s, each any sequence of symbols.

    >>> unigram_grammar("ab")
    <Grammar: 8 rules, 5 categories>
    """
    return collocation_grammar(alphabet, levels=0)


def collocation_grammar(alphabet: Alphabet, levels: int = 1) -> Grammar:
    """Words group into stored `Colloc1`s, those into `Colloc2`s, and so on for `levels`."""
    rules, adapted = _collocations(levels)
    rules += ["Word Phonemes", *_sequence("Phoneme")]
    return _grammar(rules, {"Phoneme": _symbols(alphabet)}, adapted)


def syllable_grammar(alphabet: Alphabet, vowels: Iterable[str], levels: int = 0) -> Grammar:
    """A word has one to four syllables, under `levels` of collocations.

    Onsets, nuclei and codas are stored, and those at a word's edge (`OnsetI`, `CodaF`) apart.
    """
    symbols, given = _symbols(alphabet), set(_symbols(vowels))
    classes = {
        "Consonant": [symbol for symbol in symbols if symbol not in given],
        "Vowel": [symbol for symbol in symbols if symbol in given],
    }
    for name, members in classes.items():
        if not members:
            raise InputError(f"with those vowels, the alphabet has no {name.lower()}")
    rules, adapted = _collocations(levels)
    rules += ["Word SyllableIF", *(f"Word SyllableI {'Syllable ' * n}SyllableF" for n in range(3))]
    for initial in ("I", ""):
        for final in ("F", ""):
            syllable = f"Syllable{initial}{final}"
            rules += [f"{syllable} Onset{initial} Rhyme{final}", f"{syllable} Rhyme{final}"]
    for final in ("F", ""):
        rules += [f"Rhyme{final} Nucleus Coda{final}", f"Rhyme{final} Nucleus"]
    clusters = ["OnsetI", "Onset", "CodaF", "Coda"]
    rules += [*(f"{cluster} Consonants" for cluster in clusters), "Nucleus Vowels"]
    rules += [*_sequence("Consonant"), *_sequence("Vowel")]
    return _grammar(rules, classes, [*adapted, *clusters, "Nucleus"])


def stem_suffix_grammar(alphabet: Alphabet) -> Grammar:
    """Each string is one stored `Word`: a stored `Stem`, perhaps with a stored `Suffix`."""
    rules = ["Word Stem", "Word Stem Suffix", "Stem Phonemes", "Suffix Phonemes"]
    rules += _sequence("Phoneme")
    return _grammar(rules, {"Phoneme": _symbols(alphabet)}, ["Word", "Stem", "Suffix"])


def fix_weights(grammar: Grammar, default: float = 1.0) -> Grammar:
    """The grammar with weights so heavy that no corpus moves its rules' probabilities."""
    weights = [FIXED_WEIGHT * (default if own is None else own) for own in grammar.weights]
    return Grammar(grammar.rules, grammar.roots, weights, grammar.adaptors)


def _symbols(alphabet: Alphabet) -> list[str]:
    """Text is split at spaces if it has any, and else into letters."""
    if isinstance(alphabet, Strings):
        return list(alphabet.alphabet)
    if isinstance(alphabet, str):
        alphabet = alphabet.split() if " " in alphabet else letters(alphabet)
    return sorted({normalize(str(symbol)) for symbol in alphabet})


def _sequence(unit: str) -> list[str]:
    return [f"{unit}s {unit}", f"{unit}s {unit} {unit}s"]


def _collocations(levels: int) -> tuple[list[str], list[str]]:
    if levels not in range(MAX_LEVELS + 1):
        raise InputError(f"levels must be a whole number from 0 to {MAX_LEVELS}, not {levels!r}")
    units = [*(f"Colloc{level}" for level in range(int(levels), 0, -1)), "Word"]
    rules = []
    for above, unit in zip(["Sentence", *units], units, strict=False):
        rules += [f"{above} {unit}s", *_sequence(unit)]
    return rules, units


def _grammar(rules: list[str], classes: dict[str, list[str]], adapted: Collection[str]) -> Grammar:
    """Each of `rules` is a parent and its children; `classes` are the categories of symbols."""
    trees = [Tree(parent, map(Tree, children)) for parent, *children in map(str.split, rules)]
    trees += [Tree(name, [symbol]) for name, symbols in classes.items() for symbol in symbols]
    categories = dict.fromkeys(tree.label for tree in trees)
    adaptors = [Adaptor(name, None if name in adapted else 1.0) for name in categories]
    return Grammar(trees, adaptors=adaptors)
