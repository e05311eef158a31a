"""Why a grammar cannot parse a string, found before any sampling starts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...datasets.strings import Strings, Utterance
from ...datasets.tree import Tree
from .frozen import Frozen, automaton_of
from .numbering import numbering_of, split


def require_parsable(grammar: Grammar, strings: Strings) -> None:
    """Refuse a grammar with a fault, or name the first string that it cannot parse."""
    if failed := unparsable(grammar, strings):
        others = f" ({len(failed) - 1:,} more cannot be parsed either)" if failed[1:] else ""
        raise strings.error(failed[0], explain(grammar, strings[failed[0]]) + others)


def require_sound(grammar: Grammar, strings: Strings) -> None:
    """Name a nonterminal with no rules, a unary cycle, or a category that never ends."""
    _require_defined(grammar, strings)
    _require_productive(grammar)


def unparsable(grammar: Grammar, strings: Strings) -> list[int]:
    """The positions of the strings that have no parse. A fault in the grammar is an error."""
    require_sound(grammar, strings)
    numbering = numbering_of(grammar)
    # Weights near 1 keep the sums of most strings clear of the slower logarithms.
    weights = np.array([0.0 if weight == 0 else 0.5 for weight in grammar.weights])
    distinct = list(dict.fromkeys(strings))
    parses = Frozen(automaton_of(grammar, weights)).parse(*numbering.encode(distinct))
    failed = {distinct[index] for index in np.flatnonzero(parses.log_weights == -np.inf)}
    return [index for index, utterance in enumerate(strings) if utterance in failed]


def explain(grammar: Grammar, utterance: Utterance) -> str:
    """Name the symbol at which an unparsable string goes wrong."""
    terminals, text = numbering_of(grammar).terminals, excerpt(" ".join(utterance))
    for position, symbol in enumerate(utterance, start=1):
        if symbol not in terminals:
            reason = f"symbol {position}, {excerpt(symbol)}, is in no rule"
            if all(letter in terminals for letter in symbol):
                reason += "; symbols are split at spaces, unless you ask for characters"
            return f"the grammar cannot parse {text}: {reason}"
    good, expected = _viable_prefix(grammar, utterance)
    if good == len(utterance):
        return f"the grammar cannot parse {text}: it cannot end at symbol {good}, {utterance[-1]!r}"
    reason = f"symbol {good + 1}, {utterance[good]!r}, fits nowhere"
    # This shows a misspelt nonterminal, which py-cfg's notation reads as a terminal.
    if 0 < len(expected) <= 3:
        reason += f"; only the terminal {' or '.join(map(excerpt, expected))} can stand there"
    return f"the grammar cannot parse {text}: {reason}"


def _require_defined(grammar: Grammar, strings: Strings) -> None:
    """In py-cfg's notation, which has adaptors, a category with no rules reads as a terminal.

    It is a symbol that the data lack, and is told by its company or by its capital and its look.
    """

    def look(symbol: str) -> tuple[bool, bool, bool]:
        return symbol[0].isupper(), len(symbol) > 1, symbol.isupper()

    looks, alphabet = {look(symbol) for symbol in strings.alphabet}, set(strings.alphabet)
    alone = {rule.children[0] for rule in grammar.rules if len(rule.children) == 1}
    linked = {leaf for rule in grammar.rules if rule.branches for leaf in rule.leaves}
    for category, rules in grammar.expansions.items() if grammar.adaptors else ():
        is_phrase = any(rule.branches for rule in rules) or category in grammar.roots
        for rule in rules:
            for symbol in (leaf for leaf in rule.leaves if leaf not in alphabet):
                odd = symbol[0].isupper() and look(symbol) not in looks
                if symbol in linked:
                    # A list may spell out each terminal twice: Chars --> z Chars, Chars --> z.
                    suspect = symbol not in alone and (odd or len(symbol) > 1)
                else:
                    suspect = odd and (is_phrase or (len(rules) == 1 and len(symbol) > 1))
                if suspect:
                    raise InputError(
                        f"the nonterminal {symbol!r}, in a rule of {category}, has no rules "
                        "(nor is it a symbol of the strings)"
                    )


def _require_productive(grammar: Grammar) -> None:
    waiting, ending = set(grammar.rules), set[str]()

    def ends(rule: Tree) -> bool:
        return all(branch.label in ending for branch in rule.branches)

    while found := {rule.label for rule in waiting if ends(rule)}:
        ending |= found
        waiting = {rule for rule in waiting if rule.label not in ending}
    numbering_of(grammar).require_no_unary_cycle()
    if endless := [category for category in grammar.categories if category not in ending]:
        raise InputError(f"no rules lead from {', '.join(endless)} to a string of terminals alone")


def _viable_prefix(grammar: Grammar, utterance: Utterance) -> tuple[int, list[str]]:
    """How many symbols some sentence of the grammar starts with, and what could come next.

    This is Earley's algorithm. A state is a rule with a dot, and its starts are a number's bits.
    """
    numbering = numbering_of(grammar)
    bodies, heads = split(numbering.symbols, numbering.ends), numbering.heads.tolist()
    rules_of = defaultdict(list)
    for rule, head in enumerate(heads):
        if grammar.weights[rule] != 0:
            rules_of[head].append(rule)
    columns: list[dict[int, dict[tuple[int, int], int]]] = []
    roots = [numbering.categories[root] for root in grammar.roots]
    agenda = [(rule, 0, 1) for root in roots for rule in rules_of[root]]
    for position, symbol in enumerate(utterance):
        # By the symbol that they need next, this position's states.
        column: dict[int, dict[tuple[int, int], int]] = defaultdict(dict)
        finished: dict[int, int] = defaultdict(int)
        while agenda:
            rule, dot, starts = agenda.pop()
            if dot == len(bodies[rule]):
                for start in _bits(starts & ~finished[heads[rule]]):
                    parents = columns[start].get(heads[rule], {})
                    agenda += [(r, d + 1, bits) for (r, d), bits in parents.items()]
                finished[heads[rule]] |= starts
                continue
            needed = bodies[rule][dot]
            if needed not in column:
                agenda += [(child, 0, 1 << position) for child in rules_of[needed]]
            column[needed][rule, dot] = column[needed].get((rule, dot), 0) | starts
        columns.append(column)
        scanned = column.get(~numbering.terminals[symbol], {})
        agenda = [(rule, dot + 1, starts) for (rule, dot), starts in scanned.items()]
        if not agenda:
            return position, [name for name, t in numbering.terminals.items() if ~t in column]
    return len(utterance), []


def _bits(number: int) -> Iterator[int]:
    while number:
        yield number.bit_length() - 1
        number ^= 1 << number.bit_length() - 1
