"""Choose the kernel for a grammar theory."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import Any

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...datasets.strings import Strings
from ...models.base import require_one_of, require_whole
from ...models.exemplars import Exemplars
from ...models.fragment_grammar import FragmentGrammar
from ...models.full_listing import FullListing
from ...models.full_parsing import FullParsing
from ...models.grammar_model import GrammarModel, grammar_of
from ..fits import Sampling
from ..storage import Contents
from .base import GrammarFit, saved_data

COMPILED, GENERIC, CLOSED_FORM = "compiled", "generic", "closed form"
SEATINGS = ("by_type", "by_token")


def fit(model: GrammarModel, data: Any, **options: Any) -> Any:
    """Fit a grammar theory to trees or to unparsed strings."""
    if isinstance(data, Strings):
        if options.pop("original", False):
            raise InputError("the original procedure is for trees, and not for strings")
        from ..strings.api import fit as fit_strings

        grammar = options.get("grammar") or getattr(model, "grammar", None)
        vocabulary = options.pop("vocabulary", None) or getattr(grammar, "vocabulary", "closed")
        if vocabulary != "closed":
            raise InputError(f"the vocabulary of strings is always 'closed', not {vocabulary!r}")
        if isinstance(grammar, Grammar) and grammar.open:
            options["grammar"] = grammar.with_vocabulary("closed")
        return fit_strings(model, data, **options)
    if not isinstance(data, Corpus):
        raise InputError(f"{model.name} is fitted to a Corpus or Strings, not {excerpt(data)}")
    return _fit_trees(model, data, **options)


def load(model: GrammarModel, contents: Contents) -> Any:
    """Make a saved fit again."""
    header = contents.header
    if header["data"] == "strings":
        from ..strings.api import load as load_strings

        return load_strings(model, contents)
    fit_class = _fit_class(model, header["kernel"], header.get("original", False))
    options = header.get("options", {})
    return fit_class(model, *saved_data(contents), header["seating"], **options).adopt(contents)


def follows(model: GrammarModel, theory: type[GrammarModel]) -> bool:
    """Whether a model runs that theory's program unchanged, whatever its settings."""
    methods = ("program", "speaker", "__call__")
    same = all(getattr(type(model), name) is getattr(theory, name) for name in methods)
    return same and isinstance(model, theory)


def best_kernel(model: GrammarModel) -> str:
    """The fastest kernel that is right for the model's program."""
    if follows(model, FullParsing) or follows(model, Exemplars):
        return CLOSED_FORM
    return COMPILED if follows(model, FragmentGrammar) or follows(model, FullListing) else GENERIC


def base_grammar(
    model: GrammarModel, corpus: Corpus, grammar: Grammar | None, vocabulary: str | None = None
) -> Grammar:
    """The grammar that was asked for, checked against the corpus; by default the corpus's own.

    Unless `vocabulary` says otherwise, the corpus's own is opened, and any other is as it is.
    """
    grammar = getattr(model, "grammar", None) if grammar is None else grammar
    if grammar is None:
        return grammar_of(corpus, vocabulary)
    if not isinstance(grammar, Grammar):
        raise InputError(f"grammar must be a Grammar, not {excerpt(grammar)}")
    _require_all("the rule", corpus.grammar.rules, grammar.index)
    _require_all("the root category", corpus.grammar.roots, grammar.roots)
    return grammar_of(grammar, vocabulary)


def _fit_trees(
    model: GrammarModel,
    corpus: Corpus,
    seating: str | None = None,
    grammar: Grammar | None = None,
    vocabulary: str | None = None,
    kernel: str | None = None,
    keep: int | None = None,
    original: bool = False,
    **options: Any,
) -> GrammarFit:
    if original:
        from ..trees.original import original_model

        _require_original(
            model, seating, vocabulary or getattr(grammar, "vocabulary", None), kernel
        )
        model, seating, vocabulary = original_model(model), "by_type", "closed"
    seating = "by_token" if seating is None else seating
    require_one_of("seating", seating, *SEATINGS)
    keep = None if keep is None else require_whole("keep", keep)
    best = best_kernel(model)
    if kernel not in (None, best, GENERIC):
        raise InputError(f"{model.name} runs on the kernel {best!r} or {GENERIC!r}, not {kernel!r}")
    if unknown := options.keys() - {field.name for field in dataclasses.fields(Sampling)}:
        raise InputError(f"fit has no option {min(unknown)!r}")
    fit_class = _fit_class(model, kernel or best, original)
    grammar = base_grammar(model, corpus, grammar, vocabulary)
    made = fit_class(model, corpus, grammar, seating, keep=keep)
    result: GrammarFit = made.run(Sampling(**options))
    return result


def _require_original(
    model: GrammarModel, seating: str | None, vocabulary: str | None, kernel: str | None
) -> None:
    """Refuse what the original program's procedure would have to ignore."""
    if (best := best_kernel(model)) == GENERIC:
        raise InputError(f"the original procedure is for the five theories, and not for {model!r}")
    needs = {"seating": "by_type", "vocabulary": "closed", "kernel": best}
    for (name, needed), given in zip(needs.items(), (seating, vocabulary, kernel), strict=True):
        if given not in (None, needed):
            raise InputError(
                f"the original procedure has the {name} {needed!r}, so it cannot be {given!r}; "
                "leave one of the two out"
            )


def _fit_class(model: GrammarModel, kernel: str, original: bool) -> Any:
    if original:
        from ..trees.original import original_class

        return original_class(model)
    if kernel == GENERIC:
        from ..generic.fit import GenericFit

        return GenericFit
    if kernel == COMPILED:
        from ..trees.fit import TreeFit

        return TreeFit
    from ..closed_form.fits import ExemplarFit, ParsingFit

    return ExemplarFit if isinstance(model, Exemplars) else ParsingFit


def _require_all(what: str, needed: Iterable[Any], given: Any) -> None:
    for item in needed:
        if item not in given:
            raise InputError(f"the corpus has {what} {excerpt(item)}, which the grammar lacks")
