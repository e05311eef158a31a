"""Grammars in the notations of py-cfg, NLTK and the original fragment grammar program."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from .errors import InputError, excerpt
from .files import PathLike, normalize, read_text, write_text
from .grammar import Adaptor, Grammar
from .tree import Tree

START = "START"
"""The original program's root category."""

_NLTK_TOKEN = re.compile(
    r"""'(?P<single>[^']*)'|"(?P<double>[^"]*)"|\[(?P<weight>[^\]]*)\]"""
    r"""|(?P<bar>\|)|(?P<comment>\#.*)|(?P<name>[^\s'"\[\]|#]+)|(?P<stray>\S)"""
)

# NLTK's directive, and the heading that it prints above a grammar.
_START = re.compile(r"%\s*start\s+([^\s#]+)\s*(?:#.*)?|Grammar with \d+ .*\(start state = (\S+)\)")
_ARROW = re.compile("->|→")

Lines = list[tuple[int, str]]
Result = TypeVar("Result")


class _Rule(NamedTuple):
    line: int
    tree: Tree
    weight: float | None


def read_grammar(path: PathLike, notation: str | None = None) -> Grammar:
    """Read a grammar file. Its first rule shows the notation, unless that is given:

    - "py-cfg": `[weight [a [b]]] Parent --> Child ...`, where a = 1 means not adapted;
    - "nltk": `Parent -> Child 'terminal' [weight] | ...`;
    - "weighted": `log-probability Parent Child _terminal ...`.
    """
    return parse_grammar(read_text(path), notation, path)


def parse_grammar(text: str, notation: str | None = None, path: PathLike | None = None) -> Grammar:
    """Like `read_grammar`, from text.

    >>> parse_grammar("N -> A 'ness' | 'cat' \\n A -> 'good'").rules[0]
    Tree.parse('(N (A) ness)')
    """
    numbered = enumerate(map(str.strip, normalize(text).split("\n")), start=1)
    lines = [(number, line) for number, line in numbered if line and line[0] != "#"]
    if not lines:
        raise InputError("the grammar has no rules", path)
    readers = {"py-cfg": _read_py_cfg, "nltk": _read_nltk, "weighted": _read_weighted}
    return _pick(readers, notation or _notation_of(*lines[0], path))(lines, path)


def write_grammar(grammar: Grammar, path: PathLike, notation: str = "weighted") -> None:
    """Write a grammar as "py-cfg" or "weighted", such that `read_grammar` reads it back."""
    write_text(path, format_grammar(grammar, notation))


def format_grammar(grammar: Grammar, notation: str = "weighted") -> str:
    """The text that `write_grammar` writes."""
    writer = _pick({"py-cfg": _py_cfg_lines, "weighted": _weighted_lines}, notation)
    if len(grammar.roots) > 1:
        raise InputError(f"a grammar file has one root category, not {len(grammar.roots)}")
    for symbol in {*grammar.categories, *(leaf for rule in grammar.rules for leaf in rule.leaves)}:
        if len(symbol.split()) != 1:
            raise InputError(f"the symbol {symbol!r} has a space, which this notation cannot hold")
    rules = zip(grammar.rules, grammar.weights, strict=True)
    root_first = sorted(rules, key=lambda pair: pair[0].label != grammar.roots[0])
    return "".join(f"{line}\n" for line in writer(grammar, root_first))


def _pick(options: dict[str, Callable[..., Result]], notation: str) -> Callable[..., Result]:
    if notation not in options:
        raise InputError(f"notation must be {' or '.join(map(repr, options))}, not {notation!r}")
    return options[notation]


def _notation_of(line: int, text: str, path: PathLike | None) -> str:
    if _START.fullmatch(text) or re.match(r"%\s*start\b|\S+?\s*(?<!-)(->|→)", text):
        return "nltk"
    if "-->" in text:
        return "py-cfg"
    if re.match(r"[-+]?(\d|\.\d|inf)\S*\s+\S+\s+\S", text) and "->" not in text.split():
        return "weighted"
    expected = "Parent --> Children, Parent -> Children, or a log probability and a rule"
    raise InputError(f"{excerpt(text)} is not a rule; expected {expected}", path, line)


def _number(text: str, path: PathLike | None, line: int) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not value < math.inf:
        raise InputError(f"expected a number like 0.5, not {excerpt(text)}", path, line)
    return value


def _read_py_cfg(lines: Lines, path: PathLike | None) -> Grammar:
    rows = []
    adaptors: dict[str, Adaptor] = {}
    for line, text in lines:
        left, _, right = text.partition("-->")
        has_parent = 1 <= len(left.split()) <= 4 and not re.fullmatch(r"[\d.]+", left.split()[-1])
        if not has_parent or not right.split() or "-->" in right.split()[1:-1]:
            message = f"expected [weight [a [b]]] Parent --> Children, not {excerpt(text)}"
            raise InputError(message, path, line)
        *numbers, parent = left.split()
        weight, a, b = [*(_number(number, path, line) for number in numbers), None, None, None][:3]
        if a is not None and not 0 <= a <= 1:
            raise InputError(f"the discount a must be from 0 to 1, not {a:g}", path, line)
        if b is not None and b <= 0:
            raise InputError(f"the concentration b must be positive, not {b:g}", path, line)
        # As in py-cfg, any of a parent's lines may set a or b, and the last to do so holds.
        _, old_a, old_b = adaptors.get(parent, Adaptor(parent))
        adaptors[parent] = Adaptor(parent, old_a if a is None else a, old_b if b is None else b)
        rows.append((line, parent, right.split(), weight if weight and weight > 0 else None))
    rules = [
        _Rule(line, Tree(parent, [Tree(s) if s in adaptors else s for s in symbols]), weight)
        for line, parent, symbols, weight in rows
    ]
    return _assemble(rules, rows[0][1], path, *adaptors.values())


def _read_nltk(lines: Lines, path: PathLike | None) -> Grammar:
    rules: list[_Rule] = []
    root, begun = None, ""
    for line, text in lines:
        text = begun + text
        begun = f"{text[:-1]} " if text.endswith("\\") and line != lines[-1][0] else ""
        if start := _START.fullmatch(text):
            root = start[1] or start[2]
        elif text.startswith("%") and not _ARROW.search(text):
            message = (
                f"expected %start and one category, not {excerpt(text)}; comments start with #"
            )
            raise InputError(message, path, line)
        elif not begun:
            rules.extend(_nltk_rules(text, path, line))
    if not rules:
        raise InputError("the grammar has no rules", path)
    return _assemble(rules, root or rules[0].tree.label, path)


def _nltk_rules(text: str, path: PathLike | None, line: int) -> Iterator[_Rule]:
    parent, *right = _ARROW.split(text, maxsplit=1)
    if not right or len(parent.split()) != 1 or parent.endswith("-"):
        raise InputError(f"expected Parent -> Children, not {excerpt(text)}", path, line)
    choices: list[list[Tree | str]] = [[]]
    weights: dict[int, float] = {}
    for token in _NLTK_TOKEN.finditer(right[0]):
        kind, value = token.lastgroup, token[token.lastgroup or 0]
        if kind == "bar":
            choices.append([])
        elif kind == "weight" and "=" in value:
            message = f"[{value}] holds features, which are not read; write them into the category"
            raise InputError(message, path, line)
        elif kind == "name" and value[0] in "‘’“”":
            raise InputError(f"{value} needs straight quotation marks to be a terminal", path, line)
        elif kind == "weight":
            weights[len(choices) - 1] = _number(value, path, line)
        elif kind == "stray":
            raise InputError(f"a {value} is never closed, or closes nothing", path, line)
        elif kind != "comment" and value:
            choices[-1].append(Tree(value) if kind == "name" else value)
    for number, children in enumerate(choices):
        if not children:
            raise InputError(
                f"{parent.strip()} has an empty rule, which is not allowed", path, line
            )
        yield _Rule(line, Tree(parent.strip(), children), weights.get(number))


def _read_weighted(lines: Lines, path: PathLike | None) -> Grammar:
    rules = []
    for line, text in lines:
        fields = text.split()
        if len(fields) < 3 or "_" in fields:
            message = f"expected a log probability, a parent and children, not {excerpt(text)}"
            raise InputError(message, path, line)
        if (log_weight := _number(fields[0], path, line)) > 1e-3:
            raise InputError(f"{fields[0]} is above 0, so it is no log probability", path, line)
        children = [symbol[1:] if symbol[0] == "_" else Tree(symbol) for symbol in fields[2:]]
        rules.append(_Rule(line, Tree(fields[1], children), math.exp(log_weight)))
    has_start = any(rule.tree.label == START for rule in rules)
    return _assemble(rules, START if has_start else rules[0].tree.label, path)


def _assemble(rules: list[_Rule], root: str, path: PathLike | None, *adaptors: Adaptor) -> Grammar:
    """The grammar in which a rule that is given twice has the sum of its weights."""
    parents = {rule.tree.label for rule in rules}
    weights: dict[Tree, float | None] = {}
    for line, tree, weight in rules:
        for child in tree.branches:
            if child.label not in parents:
                raise InputError(f"the nonterminal {child.label!r} has no rules", path, line)
        if weight is not None and weight < 0:
            raise InputError(f"the weight {weight:g} is negative", path, line)
        if tree in weights:
            weight = sum(1.0 if part is None else part for part in (weights[tree], weight))
        weights[tree] = weight
    if root not in parents:
        raise InputError(f"the nonterminal {root!r} has no rules", path)
    return Grammar(weights, [root], weights.values(), adaptors)


def _py_cfg_lines(grammar: Grammar, rules: list[tuple[Tree, float | None]]) -> Iterator[str]:
    adaptors = {adaptor.category: adaptor for adaptor in grammar.adaptors}
    for rule, weight in rules:
        _, a, b = adaptors.get(rule.label, Adaptor(rule.label))
        if a is None and b is not None:
            raise InputError(f"py-cfg cannot give {rule.label} a concentration with no discount")
        if clash := set(rule.leaves) & grammar.expansions.keys():
            raise InputError(f"py-cfg cannot tell the terminal {min(clash)!r} from the category")
        # A weight of 0 stands for the default.
        numbers = [weight if a is None else weight or 0, a, b]
        written = [str(number).removesuffix(".0") for number in numbers if number is not None]
        children = [child if isinstance(child, str) else child.label for child in rule.children]
        yield " ".join([*written, rule.label, "-->", *children])


def _weighted_lines(grammar: Grammar, rules: list[tuple[Tree, float | None]]) -> Iterator[str]:
    if marked := [category for category in grammar.categories if category[0] == "_"]:
        raise InputError(f"the category {marked[0]!r} would be read back as a terminal")
    for rule, weight in rules:
        if weight is None or weight > 1.001:
            raise InputError(f"the rule {excerpt(rule)} needs a probability as its weight")
        children = [f"_{c}" if isinstance(c, str) else c.label for c in rule.children]
        yield " ".join([repr(math.log(weight) if weight else -math.inf), rule.label, *children])
