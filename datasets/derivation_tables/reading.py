"""`read_derivations`: from the two files to a corpus, with an account of what was done."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..affix_lists import Affixes, AffixList, Key, read_affixes
from ..analysed.entries import affix_table, describe_affixes
from ..collector import collector_paused
from ..columns import Columns, parse_columns
from ..corpus import Corpus
from ..errors import InputError, excerpt
from ..files import PathLike
from ..tree import Tree
from . import accounts, formats
from . import frequencies as lists
from .allomorphs import merge_allomorphs
from .chains import Chains, choose_steps, same_lexeme
from .databases import read_database
from .formats import Derivations, find_derivations
from .frequencies import NAME, OTHER, Counts, Frequencies, read_counts
from .guessing import MIN_CONFIDENCE, guess_steps
from .steps import Step
from .vocabulary import Vocabulary

STEM_RATE = 1e-6
"""A word that is neither listed nor parsed is kept as a stem if it is at least this frequent."""


class Parse(NamedTuple):
    """What became of one entry of the frequency list."""

    word: str
    category: str
    tokens: int
    source: str
    tree: Tree | None = None
    base: str = ""
    confidence: float | None = None


@collector_paused()
def read_derivations(
    table: PathLike,
    frequencies: Frequencies,
    *,
    affixes: Affixes | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    columns: Columns | None = None,
    format: str | None = None,
) -> Corpus:
    """Make a corpus of trees from a table of derivations and the counts of words.

    `table` is in the format of MorphyNet, UniMorph's derivations or DeriNet, or has the columns
    `base` and `derived`. Words that `read_trees` cuts up, such as MorphoLex's, serve too.
    `frequencies` is a list, CoNLL-U or running text, or a dict keyed by word or by word and tag.

    Steps are chained into trees, and the forms of an affix get one name. Words that the table lacks
    are parsed with the spelling changes that it shows. A lower `min_confidence` parses more of
    them, less surely, and 1 parses none. `affixes` lists the affixes to use and their names.
    `columns` picks the columns of either file, and `format` says whether the frequencies are
    "text" or "counts".

    The corpus's `notes` and `tables` say what was decided and what was left out.
    """
    if not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence!r}")
    listed = None if affixes is None else read_affixes(affixes)
    table_picks, list_picks = _picks(columns)
    found = find_derivations(table, table_picks) or read_database(table, listed)
    try:
        counts = read_counts(frequencies, list_picks, format)
    except InputError as error:
        if not table_picks or "--columns" not in error.message:
            raise
        both = "One --columns serves both files, so add the table's to it, after a comma"
        raise InputError(f"{error.message}. {both}", error.path, error.line) from None
    return build_corpus(found, counts, Path(table).name, listed, min_confidence)


def build_corpus(
    found: Derivations,
    counts: Counts,
    name: str,
    affixes: AffixList | None = None,
    min_confidence: float = MIN_CONFIDENCE,
) -> Corpus:
    """The corpus of a table and a list that have been read."""
    rows, spellings, unwanted = _named(found, affixes)
    vocabulary = Vocabulary(counts.tokens, found.steps, found.categories)
    steps, passed_over = choose_steps(rows, vocabulary.counts, vocabulary.tags)
    settled = {*found.trees, *(step.word for step, _ in unwanted)}
    guesses = guess_steps(steps, vocabulary, settled, min_confidence) if min_confidence < 1 else {}
    parses = list(_parses(counts.tokens, vocabulary, steps, guesses, found.trees))
    words = [(parse.tree, parse.tokens) for parse in parses if parse.tree]
    if not any(tree.branches for tree, _ in words):
        raise InputError(
            f"none of its derived words, such as {excerpt(found.steps[0].word)}, is in the "
            "frequency list; are the two of one language, and spelled alike?",
            name,
        )
    problems = [*found.problems, *unwanted, *passed_over]
    tables = {
        "parses": accounts.parse_table(parses),
        "affixes": affix_table(((p.word, p.tree) for p in parses if p.tree), spellings),
        "problems": accounts.problem_table(problems),
    }
    tables["coverage"] = accounts.coverage(tables["parses"])
    notes = [
        f"Read {len(found.steps):,} steps of derivation from {name}, in {found.format} format.",
        *found.notes,
        *accounts.describe_problems(problems),
        *counts.notes,
        *accounts.describe_coverage(tables["parses"], counts.tokens),
        *describe_affixes(tables["affixes"]),
        *accounts.describe_allomorphs(tables["affixes"]),
    ]
    reason = counts.no_hapaxes and f"in the frequency list {counts.no_hapaxes}"
    return Corpus(words, name, notes=notes, no_hapaxes=reason, tables=tables)


def _picks(columns: Columns | None) -> tuple[dict[str, str | int], dict[str, str | int]]:
    """The columns that are picked in the table, and those in the frequency list."""
    if isinstance(columns, str):
        columns = dict(part.partition("=")[::2] for part in re.split(r",(?=\s*\w+\s*=)", columns))
    picks = []
    for roles, in_list in ((formats.ROLES, False), (lists.ROLES, True)):
        own = {
            role: column
            for role, column in (columns or {}).items()
            if (role.strip().casefold() in lists.ROLES) == in_list
        }
        needed = 1 if in_list else 2
        picks.append(parse_columns(own, roles[:needed], roles[needed:]) if own else {})
    return picks[0], picks[1]


def _named(
    found: Derivations, affixes: AffixList | None
) -> tuple[list[Step], dict[Key, Counter[str]], list[tuple[Step, str]]]:
    """The steps under their affixes' names, the forms of each, and the steps that a list omits."""
    if found.trees:
        # A database has named its affixes already.
        return found.steps, {}, []
    steps = [step for step in found.steps if step.affix[0]]
    names = merge_allomorphs(steps) if affixes is None else affixes.names
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    rows, unwanted = [], []
    for step in found.steps:
        form, is_prefix = step.affix
        if step.affix in names:
            rows.append(step._replace(affix=(names[step.affix], is_prefix)))
            spellings[rows[-1].affix][form] += 1
        elif form:
            unwanted.append((step, "affix not in the list"))
        else:
            rows.append(step)
    return rows, spellings, unwanted


def _parses(
    tokens: Mapping[tuple[str, str], int],
    vocabulary: Vocabulary,
    steps: Mapping[str, Step],
    guesses: Mapping[str, tuple[Step, float]],
    whole: Mapping[str, Tree],
) -> Iterator[Parse]:
    """A parse for each noun, verb, adjective, adverb or untagged word, the commonest first."""
    every = {**steps, **{word: step for word, (step, _) in guesses.items()}}
    chains, least = Chains(every, whole), STEM_RATE * sum(tokens.values())
    bases = {step.base for step in every.values()}
    rows = sorted(
        (-count, word, tag)
        for (word, tag), count in tokens.items()
        if tag not in (NAME, OTHER) and word in vocabulary.counts
    )
    for negated, word, tag in rows:
        step, count = every.get(word), -negated
        # A tagger's slip does not make a second word, but a verb beside a noun is one.
        if step and (tag == vocabulary.tags[word] or same_lexeme(tag, step.category)):
            source = accounts.NEW if word in guesses else accounts.LISTED
            confidence = guesses[word][1] if word in guesses else None
            yield Parse(word, tag, count, source, chains.tree(word), step.base, confidence)
        elif word in whole and whole[word].branches:
            yield Parse(word, tag, count, accounts.LISTED, whole[word])
        elif word in vocabulary.listed or word in bases or (tag and count >= least):
            tree = chains.tree(word, tag or vocabulary.kind(word))
            yield Parse(word, tag, count, accounts.STEM, tree)
        else:
            yield Parse(word, tag, count, accounts.LEFT_OUT)
