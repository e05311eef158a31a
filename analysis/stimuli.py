"""What a fit says of each of an experiment's stimuli."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..datasets.analysed.labels import lower_affixes
from ..datasets.collector import collector_paused
from ..datasets.columns import plain_name
from ..datasets.corpus import Corpus, require_complete
from ..datasets.errors import InputError, excerpt
from ..datasets.files import normalize
from ..datasets.grammar import Grammar
from ..datasets.invisible import visible
from ..datasets.stimuli.files import HEADINGS, read_stimuli
from ..datasets.stimuli.finding import FOUND, GIVEN, NEW_STEM, NONE, PARSED, Finder, Reading
from ..datasets.stimuli.spelling import Spelling
from ..datasets.tables import listed
from ..datasets.tree import Tree
from ..datasets.word_classes import CONTENT, word_class
from ..inference.closed_form.fits import ParsingFit
from ..inference.closed_form.retrieval import parsing_draws
from ..inference.grammar.analyses import MOST_LISTED_NODES, can_list
from ..inference.grammar.base import GrammarFit, log_mean
from ..inference.grammar.retrieval import ways_of
from . import zoo
from .intervals import bounds, with_interval
from .report import Report

Stimuli: TypeAlias = (
    Tree | str | os.PathLike[str] | pd.DataFrame | Iterable[Tree | str | tuple[str, str]]
)

MEASURES = ("surprisal", "stored", "pieces")
COLUMNS = [
    *("word", "tree", "count", *MEASURES, "analysis", "analysis_probability"),
    *(f"{name}_{end}" for name in MEASURES for end in ("low", "high")),
    *("in_lexicon", "count_inside", "spelling_bits", "source", "other_readings", "note"),
]
SHOWN_ROWS = 40

_CATEGORY_HEADINGS = ("category", "pos", "upos", "partofspeech", "wordcategory", "wordclass")
_DIGITS = 12
"""Beyond these, rounding errors would show one piece as 0.9999999999999999."""
_MOST_CELLS = 2_000_000
"""Words are scored in batches of so many words times draws, which bounds the memory."""


@collector_paused()
def word_table(fit: GrammarFit, words: Stimuli, interval: float = 0.95) -> pd.DataFrame:
    """A row for each stimulus, in the order given, with what the fit says of it.

    `words` holds plain words, trees, or pairs of a word and its category. It may also be a data
    frame or the `Path` of a file, whose other columns are kept.

    `count` is the word's tokens in the corpus, and `surprisal` is in bits. If the word is said once
    more, `stored` is the chance that it is fetched whole from memory, `pieces` is the expected
    number of fragments, and `analysis` is the likeliest way. The three measures have `_low` and
    `_high`. A word that cannot be scored keeps its row, with the reason in `note`.

    >>> from wuglab import inference, models
    >>> corpus = Corpus({"(N (A happy) ness)": 3, "(A kind)": 1})
    >>> table = word_table(inference.fit(models.DOP1(), corpus), ["happiness", "kindness"])
    >>> table["count"].tolist(), (table["stored"] > 0).tolist()
    ([3, 0], [True, False])
    """
    require_trees(fit)
    bounds([0.0], interval)
    stimuli, kept = _stimuli(words, fit.grammar)
    finder = Finder(fit.corpus, fit.grammar)
    readings = {stimulus: _read(*stimulus, finder) for stimulus in dict.fromkeys(stimuli)}
    trees = list(dict.fromkeys(own.tree for own in readings.values() if own.tree))
    scores = _scores(fit, trees, finder, interval)
    for scored, bits in _spelling_bits(trees, finder).items():
        scores[scored]["spelling_bits"] = bits
    rows = []
    for stimulus in stimuli:
        tree, source, others, note = readings[stimulus]
        row = {"word": str(stimulus[0]), "tree": str(tree or ""), "source": source, "analysis": ""}
        count = 0 if tree is None else fit.corpus.get(tree, 0)
        own = {} if tree is None else {**scores[tree], "count_inside": finder.tokens[tree] - count}
        rivals = "; ".join(f"{other} {fit.corpus.get(other, 0)}" for other in others)
        note = f"{note} {own.get('note', '')}".strip()
        counts = {"count": count, "count_inside": 0}
        rows.append(row | counts | own | {"other_readings": rivals, "note": note})
    table = pd.DataFrame(rows, columns=COLUMNS, index=kept.index)
    return pd.concat(
        [table, kept.rename(columns=lambda c: f"{c}_given" if c in COLUMNS else c)], axis=1
    )


def word_report(fit: GrammarFit, words: Stimuli, interval: float = 0.95) -> Report:
    """`word_table`, with findings on the stimuli that need a second look."""
    table, fits = word_table(fit, words, interval), {fit.model.name: fit}
    shown = table[["word", "count"]].head(SHOWN_ROWS)
    for name in MEASURES:
        values = table[[name, f"{name}_low", f"{name}_high"]].head(SHOWN_ROWS).to_numpy(float)
        shown[name] = [with_interval(value, low, high, 2) for value, low, high in values]
    shown["spelling_bits"] = table["spelling_bits"]
    shown["analysis"] = table["analysis"].where(table["analysis"] != "", table["tree"])
    caption = (
        f"Surprisal in bits, chance of being fetched whole, and pieces [{interval:.0%} interval]"
    )
    return Report(
        f"{len(table):,} stimuli under {fit.model.name} on {repr(fit.corpus).strip('<>')}",
        findings=[*_findings(table), *zoo.convergence_findings(fits)],
        summary={caption: shown},
        tables={"words": table},
        settings=zoo.provenance(fits, {"interval": interval}),
    )


def require_trees(fit: Any) -> None:
    """Refuse what is not a fit of a grammar theory to trees."""
    if not isinstance(fit, GrammarFit) or not isinstance(fit.corpus, Corpus):
        name = getattr(getattr(fit, "model", None), "name", None)
        found = f"this fit of {name}" if name else excerpt(fit)
        raise InputError(f"stimuli are scored by a grammar theory fitted to trees, not by {found}")
    if not fit.n_states:
        raise InputError("this fit has no draws")


def _stimuli(words: Stimuli, grammar: Grammar) -> tuple[list[tuple[Tree | str, str]], pd.DataFrame]:
    """Each word with its category or "", and the columns that only come along."""
    if isinstance(words, os.PathLike):
        words = read_stimuli(words)
    if isinstance(words, pd.DataFrame):
        names = [plain_name(str(name)) for name in words.columns]
        at = next((names.index(name) for name in HEADINGS if name in names), None)
        if at is None:
            raise InputError(f"the data frame needs a column named word; it has {listed(names)}")
        pairs = zip(words.iloc[:, at], _categories(words, names, grammar), strict=True)
        kept = words.iloc[:, [other for other in range(len(names)) if other != at]]
    else:
        given: list[Any] = [words] if isinstance(words, str | Tree) else list(words)
        own = [item if isinstance(item, tuple) and len(item) == 2 else (item, "") for item in given]
        pairs = zip([word for word, _ in own], [category for _, category in own], strict=True)
        kept = pd.DataFrame(index=words.index if isinstance(words, pd.Series) else range(len(own)))
    return [(word if isinstance(word, Tree) else _text(word), _text(c)) for word, c in pairs], kept


def _categories(frame: pd.DataFrame, names: list[str], grammar: Grammar) -> Iterable[Any]:
    """In an experiment a column named category may hold conditions, so its cells must fit."""
    usual = {*CONTENT, *grammar.categories, ""}
    for at, name in enumerate(names):
        cells = frame.iloc[:, at]
        if name in _CATEGORY_HEADINGS:
            fitting = [cell in usual or word_class(cell) in usual for cell in map(_text, cells)]
            if 2 * sum(fitting) > len(fitting):
                return list(cells)
    return [""] * len(frame)


def _text(cell: Any) -> str:
    is_missing = pd.api.types.is_scalar(cell) and pd.isna(cell)
    return "" if is_missing else normalize(visible(str(cell))).strip()


def _read(word: Tree | str, category: str, finder: Finder) -> Reading:
    if not word:
        return Reading(None, NONE, note="It is empty.")
    if isinstance(word, str) and not word.startswith("("):
        return finder.read(word, category)
    try:
        tree = require_complete(word if isinstance(word, Tree) else Tree.parse(word))
    except InputError as error:
        return Reading(None, NONE, note=f"It is not a whole tree: {error}.")
    return Reading(tree if finder.tokens[tree] else lower_affixes([tree], None)[0][0], GIVEN)


def _scores(
    fit: GrammarFit, trees: Sequence[Tree], finder: Finder, interval: float
) -> dict[Tree, dict[str, Any]]:
    scores: dict[Tree, dict[str, Any]] = {}
    step = max(_MOST_CELLS // fit.n_states, 1)
    for first in range(0, len(trees), step):
        batch, possible = trees[first : first + step], []
        for tree, log_prob in zip(batch, fit.log_prob(batch), strict=True):
            if log_prob > -np.inf:
                possible.append(tree)
            else:
                ends = dict.fromkeys(["surprisal", "surprisal_low", "surprisal_high"], np.inf)
                never = dict.fromkeys(["stored", "stored_low", "stored_high", "in_lexicon"], 0.0)
                scores[tree] = ends | never | {"note": _why_impossible(tree, fit.grammar)}
        if possible:
            scores.update(zip(possible, _measure(fit, possible, finder, interval), strict=True))
    return scores


def _measure(
    fit: GrammarFit, trees: Sequence[Tree], finder: Finder, interval: float
) -> list[dict[str, Any]]:
    log_prob, stored, pieces, best = ways_of(fit, trees)
    # A stem has no parts to be computed from, so it is in memory if it was ever heard.
    stems = [at for at, tree in enumerate(trees) if not tree.branches]
    stored[:, stems] = [finder.tokens[trees[at]] > 0 for at in stems]
    stored, mean = stored.clip(0, 1) + 0.0, log_mean(log_prob)
    # As in `fit.analyses`, a draw counts by how well it predicts the word.
    weights = np.exp(log_prob - mean)
    spread = parsing_draws(fit, trees) if isinstance(fit, ParsingFit) else log_prob
    measures = {
        "surprisal": (-mean / np.log(2), -spread / np.log(2)),
        "stored": (np.average(stored, 0, weights), stored),
        "pieces": (np.average(pieces, 0, weights), pieces),
    }
    columns: dict[str, Any] = {"in_lexicon": (stored > 0).mean(axis=0)}
    for name, (value, draws) in measures.items():
        low, high = bounds(draws, interval)
        # A few draws that store a rare word can pull the mean past the central interval.
        ends = {f"{name}_low": np.minimum(low, value), f"{name}_high": np.maximum(high, value)}
        columns |= {key: own.round(_DIGITS) for key, own in {name: value, **ends}.items()}
    columns["analysis"] = [" + ".join(map(str, way)) for way, _ in best]
    columns["analysis_probability"] = [round(share, _DIGITS) for _, share in best]
    columns["note"] = [
        "" if way else _why_no_pieces(tree) for tree, (way, _) in zip(trees, best, strict=True)
    ]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _spelling_bits(trees: Sequence[Tree], finder: Finder) -> dict[Tree, float]:
    """For each tree, the cost of spelling its unheard stems."""
    new = {
        tree: [node for node in tree.subtrees() if not node.branches and not finder.tokens[node]]
        for tree in trees
    }
    heard = ("".join(tree.leaves) for tree in finder.tokens if not tree.branches)
    spelling = Spelling(heard if any(new.values()) else ())
    return {
        tree: sum((spelling.bits("".join(stem.leaves)) for stem in stems), 0.0)
        for tree, stems in new.items()
    }


def _why_impossible(tree: Tree, grammar: Grammar) -> str:
    for node in tree.subtrees():
        if node.rule in grammar.index or (
            not node.branches and node.label in grammar.open_categories
        ):
            continue
        if node.branches or node.label not in grammar.stems:
            return f"Its probability is zero, since the grammar has no rule {node.rule}."
        return f"Its probability is zero, since the fit's closed vocabulary lacks {node}."
    if tree.label not in grammar.roots:
        return f"Its probability is zero, since no whole word has the category {tree.label}."
    return "Its probability is zero, since the theory has no way to say it."


def _why_no_pieces(tree: Tree) -> str:
    if can_list(tree):
        return "The theory has a speaker of its own, whose words have no pieces to count."
    return f"Pieces are counted in trees of up to {MOST_LISTED_NODES} nodes."


def _findings(table: pd.DataFrame) -> list[str]:
    sources = table["source"]
    groups = {
        "Found in the corpus": sources == FOUND,
        "Given as trees": sources == GIVEN,
        "Unheard, and parsed on a heard stem": sources == PARSED,
        "Taken to have an unheard stem": sources == NEW_STEM,
        "Read as forms of other words": table["note"].str.startswith("Read as"),
        "With rivals in other_readings": (sources != NONE) & (table["other_readings"] != ""),
    }
    groups = {f"{caption}:": rows for caption, rows in groups.items()}
    unscored = ~np.isfinite(table["surprisal"].astype(float))
    for note in table.loc[unscored, "note"].value_counts().index[:8]:
        groups[f"Not scored. {note} Stimuli:"] = unscored & (table["note"] == note)
    quoted = table["word"].map(lambda word: excerpt(word, 30))
    findings = [
        f"{caption} {rows.sum():,} ({listed(quoted[rows].tolist(), 3)})."
        for caption, rows in groups.items()
        if rows.any()
    ]
    if (table.loc[~unscored, "spelling_bits"] > 0).any():
        findings.append(
            "An unheard stem's surprisal is that of any new stem. To compare it with heard ones, "
            "add spelling_bits."
        )
    if unscored.any():
        findings.append(f"In all, {unscored.sum():,} of {len(table):,} have no finite surprisal.")
    if len(table) > SHOWN_ROWS:
        findings.append(f"The first {SHOWN_ROWS} are shown; --out writes them all to words.csv.")
    return findings
