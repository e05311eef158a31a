"""Segment utterances into words, or words into morphemes, and score the result."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from .. import inference
from ..datasets import grammar_templates as templates
from ..datasets.errors import InputError
from ..datasets.files import PathLike, located
from ..datasets.grammar import Grammar
from ..datasets.grammar_files import format_grammar, read_grammar
from ..datasets.strings import Strings
from ..inference.diagnostics import ConvergenceWarning
from ..inference.strings.checks import explain, require_sound, unparsable
from ..models.adaptor_grammar import AdaptorGrammar
from ..models.base import require_one_of
from ..models.fragment_grammar import FragmentGrammar
from ..models.full_parsing import FullParsing
from ..models.grammar_model import GrammarModel
from .fit_summary import plot_traces
from .report import Report
from .segmentation_accuracy import Gold, aligned_gold, segmentation_scores

__all__ = ["apply_fit", "make_grammar", "make_model", "segment", "segmentation_scores"]

TEMPLATES = ("unigram", "collocation", "syllable", "stem-suffix")
THEORIES = ("adaptor", "fragment", "pcfg")
SHOWN = 10

Pieces = list[tuple[str | None, str]]


def make_grammar(
    source: str | PathLike, strings: Strings, levels: int | None = None, vowels: Sequence[str] = ()
) -> Grammar:
    """One of `TEMPLATES` for the strings' alphabet, or else the grammar in that file."""
    if levels is not None and source not in ("collocation", "syllable"):
        raise InputError("levels are for the collocation and syllable grammars")
    match source:
        case "unigram":
            return templates.unigram_grammar(strings)
        case "collocation":
            return templates.collocation_grammar(strings, 1 if levels is None else levels)
        case "syllable" if not vowels:
            raise InputError("the syllable grammar needs to be told the vowels")
        case "syllable":
            return templates.syllable_grammar(strings, vowels, levels or 0)
        case "stem-suffix":
            return templates.stem_suffix_grammar(strings)
    if not located(source).exists():
        raise InputError(f"is no file, nor one of the grammars {', '.join(TEMPLATES)}", source)
    return read_grammar(source)


def make_model(theory: str, grammar: Grammar, **settings: Any) -> GrammarModel:
    """One of `THEORIES`. A fragment grammar stores the categories that the grammar adapts."""
    require_one_of("the model", theory, *THEORIES)
    adaptor = AdaptorGrammar(grammar, **settings)
    if theory == "pcfg":
        return FullParsing(adaptor.rule_prior)
    shared = {name: value for name, value in adaptor.settings.items() if name != "grammar"}
    return FragmentGrammar(**shared) if theory == "fragment" else adaptor


def segment(
    strings: Strings,
    grammar: Grammar | None = None,
    model: GrammarModel | None = None,
    *,
    category: str | Iterable[str] | None = None,
    gold: Gold | None = None,
    skip_unparsable: bool = False,
    figures: bool = True,
    **options: Any,
) -> Report:
    """Fit a grammar to strings and cut them at `category`; `options` go to `inference.fit`.

    The default is an adaptor grammar that stores words and also phrases of them, since one of
    words alone takes frequent phrases for words. Without `figures`, only the summary is made.
    """
    if max(map(len, strings)) == 1:
        message = "every line is a single symbol, so there is nothing to cut"
        raise InputError(
            f"{message}; put spaces between symbols, or ask for characters", strings.path
        )
    grammar = grammar or getattr(model, "grammar", None) or templates.collocation_grammar(strings)
    model = model or AdaptorGrammar(grammar)
    require_sound(grammar, strings)
    categories, truth = _categories(grammar, category), _truth(strings, gold)
    skipped = set(unparsable(grammar, strings)) if skip_unparsable else set()
    kept = [index for index in range(len(strings)) if index not in skipped]
    fitted = strings
    if skipped and kept:
        lines = [strings.lines[index] for index in kept]
        fitted = Strings([strings[i] for i in kept], strings.name, path=strings.path, lines=lines)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        fit = inference.fit(model, fitted, grammar=grammar, **options)

    report = Report(f"Segmentation of {_title(strings)} by {model.name}", fits={"fit": fit})
    report.settings = {
        "model": repr(model),
        "category": categories,
        "chains": len(fit.chains),
        "warmup": fit.warmup,
        "draws": fit.draws,
        "seed": fit.seed,
        "checksum": strings.checksum,
    }
    if not fit.draws:
        report.findings.append("The run stopped during warmup, so nothing was segmented.")
        return report
    found = dict(zip(kept, fit.segment(categories, labels=True), strict=True))
    _add_pieces(report, strings, grammar, [found.get(i) for i in range(len(strings))], truth)
    if fit.posterior.sizes.get("restaurant"):
        columns = ["customers", "tables", "discount", "concentration"]
        means = fit.posterior[columns].mean(["chain", "draw"]).to_dataframe()
        report.summary["Stored categories (posterior means)"] = report.tables["categories"] = means
    report.findings.append(
        f"Each utterance is cut as most of {fit.n_states} draws cut it. The chains have "
        f"{fit.convergence()}."
    )
    if not fit.converged:
        report.findings.append(
            "They may sit in different modes: more --warmup can help, and the vote pools them all."
        )
    if figures:
        report.tables["lexicon"] = fit.lexicon()
        report.texts["parses.txt"] = "".join(f"{tree}\n" for tree in fit.tree_texts())
        report.figures["traces"] = plot_traces(fit)
        writable = {"grammar.lt": (grammar, "py-cfg")} if grammar.adaptors else {}
        writable["weighted-grammar.txt"] = fit.weighted_grammar(), "weighted"
        for name, arguments in writable.items():
            try:
                report.texts[name] = format_grammar(*arguments)
            except InputError as error:
                report.findings.append(f"{name} is left out: {error}.")
    return report


def apply_fit(
    fit: Any,
    strings: Strings,
    *,
    category: str | Iterable[str] | None = None,
    gold: Gold | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Report:
    """Cut and score new strings under a fit of any grammar theory, which learns nothing more."""
    from ..inference.strings.parser import Parser

    parser = Parser(fit, workers)
    categories, truth = _categories(parser.grammar, category), _truth(strings, gold)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*strings with no parse")
        pieces = parser.segment(strings, categories, labels=True, seed=seed)
    report = Report(f"Segmentation of {_title(strings)} by a saved fit of {fit.model.name}")
    report.settings = {"model": repr(fit.model), "seed": seed, "checksum": strings.checksum}
    _add_pieces(report, strings, parser.grammar, pieces, truth)
    report.tables["segmentation"]["log_prob"] = parser.log_prob(strings)
    if not fit.converged:
        report.findings.append(f"The fit's chains have {fit.convergence()}.")
    return report


def _title(strings: Strings) -> str:
    return f"{strings.name or 'the strings'} ({len(strings):,} utterances)"


def _categories(grammar: Grammar, given: str | Iterable[str] | None) -> list[str]:
    names = [given] if isinstance(given, str) else list(given or ())
    usual = (["Stem", "Suffix"], ["Word"], ["Colloc0"])
    if not names:
        names = next((own for own in usual if set(own) <= grammar.expansions.keys()), [])
        # Grammars with function words keep those apart from Word.
        names += [c for c in grammar.categories if names == ["Word"] and c.startswith("WordFun")]
    known = ", ".join(grammar.categories[:40])
    if not names:
        raise InputError(f"name the category to cut at; the grammar has {known}")
    for name in names:
        if name not in grammar.expansions:
            raise InputError(f"the grammar has no category {name!r}; it has {known}")
    return names


def _truth(strings: Strings, gold: Gold | None) -> list[list[str]] | None:
    """The true words, checked before any sampling."""
    return strings.gold if gold is None else aligned_gold([*map("".join, strings)], gold)


def _add_pieces(
    report: Report,
    strings: Strings,
    grammar: Grammar,
    pieces: Sequence[Pieces | None],
    truth: list[list[str]] | None,
) -> None:
    """Add the segmentation, its vocabulary and its scores. What has no parse stays uncut."""
    report.findings += strings.notes
    whole = [own or [(None, "".join(u))] for own, u in zip(pieces, strings, strict=True)]
    words = [[text for _, text in own] for own in whole]
    table = pd.DataFrame({"line": strings.lines, "segmented": [" ".join(own) for own in words]})
    if truth is not None:
        table["gold"] = [" ".join(own) for own in truth]
        scores = report.tables["scores"] = segmentation_scores(words, truth)
        report.summary["Scores against the true words"] = scores
    counts = Counter(piece for own in pieces for piece in own or ())
    rows = [(text, label or "", count) for (label, text), count in counts.most_common()]
    vocabulary = pd.DataFrame(rows, columns=["piece", "category", "count"])
    if vocabulary["category"].nunique() > 1:
        table["categories"] = [" ".join(label or "-" for label, _ in own) for own in whole]
    report.summary["The first utterances"] = table.head(SHOWN)
    report.summary["The most frequent pieces"] = vocabulary.head(SHOWN)
    report.tables.update(segmentation=table, pieces=vocabulary)
    report.texts["segmented.txt"] = "".join(f"{line}\n" for line in table["segmented"])
    if failed := [index for index, own in enumerate(pieces) if own is None]:
        table["parsed"] = [own is not None for own in pieces]
        first = strings.error(failed[0], explain(grammar, strings[failed[0]]))
        report.findings.append(f"Left uncut for want of a parse: {len(failed):,}. First: {first}.")
