"""`fit` and `load` for grammar theories on unparsed strings."""

from __future__ import annotations

import dataclasses
from typing import Any

from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...datasets.strings import Strings
from ...models.fragment_grammar import FragmentGrammar
from ...models.full_listing import FullListing
from ...models.full_parsing import FullParsing
from ...models.grammar_model import GrammarModel
from ..fits import Sampling
from ..grammar.api import follows
from ..storage import Contents
from .checks import require_parsable
from .fit import StringFit
from .kernel import Moves
from .numbering import split


def fit(
    model: GrammarModel,
    strings: Strings,
    grammar: Grammar | None = None,
    seating: str = "by_token",
    **options: Any,
) -> StringFit:
    """Sample the latent trees of strings. The options are those of `Sampling` and `Moves`."""
    _require_supported(model)
    if seating != "by_token":
        raise InputError(f"strings are always seated 'by_token', not {seating!r}")
    grammar = getattr(model, "grammar", None) if grammar is None else grammar
    if not isinstance(grammar, Grammar):
        message = f"to fit strings, {model.name} needs a Grammar, not {excerpt(grammar)}"
        raise InputError(f"{message}: pass grammar=datasets.read_grammar(path)")
    moves, sampling = Moves(**_take(options, Moves)), Sampling(**_take(options, Sampling))
    if options:
        raise InputError(f"fit has no option {min(options)!r} for strings")
    warmup = StringFit.default_warmup if sampling.warmup is None else sampling.warmup
    if moves.anneal_sweeps is None:
        moves = dataclasses.replace(moves, anneal_sweeps=warmup // 2)
    elif moves.anneal_sweeps > warmup:
        raise InputError(f"annealing must end within the warmup of {warmup:,} sweeps")
    require_parsable(grammar, strings)
    return StringFit(model, strings, grammar, moves).run(sampling)


def load(model: Any, contents: Contents) -> StringFit:
    """Make a saved fit again."""
    _require_supported(model)
    header, arrays = contents.header, contents.arrays
    symbols, numbered = (
        header["strings"]["symbols"],
        split(arrays["tokens"], arrays["utterance_ends"]),
    )
    has_words = "word_ends" in arrays
    strings = Strings(
        ([symbols[t] for t in own] for own in numbered),
        header["strings"]["name"],
        word_ends=split(arrays["word_ends"], arrays["words_so_far"]) if has_words else None,
        lines=arrays["lines"].tolist() if "lines" in arrays else None,
    )
    grammar = model.grammar if header["grammar"] is None else Grammar(**header["grammar"])
    return StringFit(model, strings, grammar, Moves(**header["options"])).adopt(contents)


def _require_supported(model: GrammarModel) -> None:
    if not any(follows(model, theory) for theory in (FullListing, FragmentGrammar, FullParsing)):
        raise InputError(
            f"{model.name} can be fitted to trees only. Strings take the unchanged programs of "
            "AdaptorGrammar, FullListing, FragmentGrammar and FullParsing"
        )


def _take(options: dict[str, Any], kind: type[Any]) -> dict[str, Any]:
    names = [field.name for field in dataclasses.fields(kind)]
    return {name: options.pop(name) for name in names if name in options}
