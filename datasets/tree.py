"""Immutable trees. Fragments and rules are trees too: a childless node is a variable."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NoReturn

from .drawing import to_svg
from .errors import InputError, excerpt
from .files import PathLike, normalize

MAX_DEPTH = 200
TOP = "TOP"

Address = tuple[int, ...]
"""The child positions that lead from the root to a node."""

_TOKEN = re.compile(r"[()\n]|(?:\\[()\\\s]|[^\s()])+")
_ESCAPED = re.compile(r"\\([()\\\s])")
_SPECIAL = re.compile(r"[()\s]|\\(?![^()\\\s])")


class Tree:
    """A label over children, each a tree or a terminal string.

    >>> word = Tree.parse("(N (A good) ness)")
    >>> word.leaves
    ('good', 'ness')
    >>> word.rule
    Tree.parse('(N (A) ness)')
    """

    __slots__ = ("_hash", "_rule", "_variables", "children", "label")
    label: str
    children: tuple[Tree | str, ...]
    _hash: int
    _rule: Tree | None
    _variables: tuple[tuple[Address, str], ...]

    def __init__(self, label: str, children: Iterable[Tree | str] = ()) -> None:
        children = tuple(children)
        _set_label(self, label)
        _set_children(self, children)
        _set_hash(self, hash((label, children)))
        _set_rule(self, None)

    @staticmethod
    def parse(text: str, path: PathLike | None = None, line: int | None = None) -> Tree:
        """Read one bracketed tree. A backslash makes a bracket or a space part of a symbol."""
        trees = [tree for _, tree in parse_trees(normalize(text), path, line)]
        if len(trees) != 1:
            raise InputError(f"expected one bracketed tree, not {excerpt(text)}", path, line)
        return trees[0]

    @property
    def rule(self) -> Tree:
        """The top of the tree, with each subtree cut to a variable."""
        rule = self._rule
        if rule is None:
            top = tuple([c if isinstance(c, str) else Tree(c.label) for c in self.children])
            if top == self.children:
                return self
            _set_rule(self, rule := Tree(self.label, top))
        return rule

    @property
    def branches(self) -> tuple[Tree, ...]:
        """The children that are not terminals."""
        return tuple([child for child in self.children if not isinstance(child, str)])

    @property
    def leaves(self) -> tuple[str, ...]:
        """The terminals, left to right."""
        found: list[str] = []
        for child in self.children:
            found.extend((child,) if isinstance(child, str) else child.leaves)
        return tuple(found)

    @property
    def variables(self) -> tuple[tuple[Address, str], ...]:
        """The address and category of each variable, left to right."""
        if not self.children:
            return (((), self.label),)
        if (found := getattr(self, "_variables", None)) is None:
            found = tuple(
                ((position, *address), category)
                for position, child in enumerate(self.children)
                if not isinstance(child, str)
                for address, category in child.variables
            )
            _set_variables(self, found)
        return found

    def subtrees(self) -> Iterator[Tree]:
        """This tree and all below it, parents first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.branches))

    def fill(self, fillers: Iterable[Tree]) -> Tree:
        """Put the given trees in place of the variables, left to right."""
        supply = iter(fillers)
        if not self.children:
            return next(supply)
        return Tree(
            self.label, [c if isinstance(c, str) else c.fill(supply) for c in self.children]
        )

    def matches(self, tree: Tree) -> bool:
        """Whether filling this fragment's variables can give `tree`."""
        if self.label != tree.label:
            return False
        if not self.children:
            return True
        return len(self.children) == len(tree.children) and all(
            own == other if isinstance(own, str) or isinstance(other, str) else own.matches(other)
            for own, other in zip(self.children, tree.children, strict=True)
        )

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("trees are immutable")

    def __reduce__(self) -> tuple[type[Tree], tuple[str, tuple[Tree | str, ...]]]:
        return Tree, (self.label, self.children)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Tree)
            and self._hash == other._hash
            and self.label == other.label
            and self.children == other.children
        )

    def __str__(self) -> str:
        text = "(" + _escape(self.label)
        for child in self.children:
            text += " " + (_escape(child) if isinstance(child, str) else child.__str__())
        return text + ")"

    def __repr__(self) -> str:
        return f"Tree.parse({str(self)!r})"

    def _repr_svg_(self) -> str:
        return to_svg([self])


# These get past __setattr__, in half the time that object.__setattr__ takes.
_set_hash, _set_rule, _set_variables, _set_children, _set_label = (
    vars(Tree)[name].__set__ for name in Tree.__slots__
)


def as_tree(tree: Tree | str) -> Tree:
    """Accept a tree or its bracketed text."""
    return tree if isinstance(tree, Tree) else Tree.parse(str(tree))


def parse_trees(
    text: str, path: PathLike | None = None, line: int | None = None
) -> Iterator[tuple[int | None, Tree]]:
    """Each tree in `text` with the line that it starts on; `line` numbers the first line.

    A tree may span lines, and the Penn Treebank's unlabelled outer brackets are dropped. Where
    they hold several trees, they become a node of the category TOP.
    """
    stack: list[list[Tree | str]] = []
    start = line
    for token in _tokens(text):
        if token == "(":
            if not stack:
                start = line
            elif len(stack) >= MAX_DEPTH:
                message = f"brackets nest deeper than the limit of {MAX_DEPTH}; is a ')' missing?"
                raise InputError(message, path, start)
            stack.append([])
        elif token == ")":
            if not stack:
                raise InputError("unbalanced brackets: a ')' closes nothing", path, line)
            items = stack.pop()
            if items and isinstance(items[0], str):
                node = Tree(items[0], items[1:])
            elif len(items) == 1 and not stack and isinstance(items[0], Tree):
                node = items[0]
            elif items and not stack and not any(isinstance(item, str) for item in items):
                node = Tree(TOP, items)
            else:
                raise InputError("a bracket has no category, or a ')' is missing", path, start)
            if stack:
                stack[-1].append(node)
            else:
                yield start, node
        elif token == "\n":
            line = None if line is None else line + 1
        elif stack:
            stack[-1].append(_ESCAPED.sub(r"\1", token) if "\\" in token else token)
        else:
            raise InputError(f"{excerpt(token)} stands outside any bracketed tree", path, line)
    if stack:
        raise InputError(f"unbalanced brackets: {len(stack)} '(' never closed", path, start)


def _tokens(text: str) -> list[str]:
    if "\\" in text or "\n" in text:
        return _TOKEN.findall(text)
    return text.replace("(", " ( ").replace(")", " ) ").split()


def _escape(symbol: str) -> str:
    return symbol if symbol.isalnum() else _SPECIAL.sub(r"\\\g<0>", symbol)
