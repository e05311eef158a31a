"""Run a program along every path that can end in a given word, and write down its draws.

The program must be a function of its draws alone. Then a memoized call or a `build` needs tracing
only once for each subtree, however many words hold that subtree.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.grammar_model import GrammarModel, Program
from ...models.interpreters import UnsupportedProgram, interpreted_by
from ...models.memoizer import STEM, PitmanYor
from ...models.places import address_here, at_root
from ...models.primitives import Urn
from ...models.settings import stem_hyperparameters
from .circuit import PIECE, SUBTREE, WORD, Circuit, Graph, Item, Memoizer, Top, Way
from .confinement import Outcomes, describes, has_rule, subtree_at

Option = TypeVar("Option")

MAX_PATHS = 20_000
"""Through one function, at one node of a word."""
MEAN_PATHS = 1_000
"""For each word, on average."""
MAX_CHOICES = 200

NOT_REPEATABLE = (
    "the program does not repeat itself when it is given the same choices. It keeps state of its "
    "own, has other randomness, or makes a new urn or memoizer on each call; make the primitives "
    "once, in program(), and let them make every choice"
)
ENDLESS = (
    "the program can go on choosing without adding to the word, so its ways to say one cannot be "
    "listed; each loop or recursive call must fill a slot, through expand()"
)


class _DeadEnd(BaseException):
    """This path cannot give the word. A program's own `except Exception` must not catch it."""


class _TopKnown(BaseException):
    """The top rule is settled, and the choices that remain sum to one."""


class _Result(NamedTuple):
    value: Any
    item: int
    sets_top: bool


@dataclass
class _Path:
    """One run of one function. `script` has the choices to repeat: source, options, which."""

    target: Tree
    top_only: bool
    script: list[tuple[Any, Sequence[Any], int]]
    made: int = 0
    steps: list[int] = field(default_factory=list)
    draws: list[int] = field(default_factory=list)
    log_fixed: float = 0.0
    sets_top: bool = False

    def take(self, item: int) -> None:
        self.steps.append(item)
        self.draws.append(item)


class Tracer:
    """An interpreter that grows a circuit."""

    def __init__(self, model: GrammarModel, grammar: Grammar) -> None:
        self.grammar = grammar
        self.stems = {category: number for number, category in enumerate(grammar.open_categories)}
        """The number of each open category's urn and restaurant. The program's own come after."""
        self.urns: dict[Urn[Any], int] = {}
        self.restaurants: dict[tuple[PitmanYor[Any], Hashable], int] = {}
        self.outcomes: dict[Hashable, int] = {}
        self.items: dict[Item, int] = {}
        self.witnesses: list[Tree] = []
        self._ways: list[list[Way]] = []
        self._tops: dict[int, Item] = {}
        self._priors: list[tuple[int, float]] = []
        self._indexes = WeakKeyDictionary[Urn[Any], Outcomes]()
        self._runs_left = 5 * MAX_PATHS
        self._traced: dict[Hashable, list[_Result] | None] = {}
        self._paths: list[_Path] = []
        with interpreted_by(self):
            self.speak = self._speaker(model, grammar)

    def trace(self, words: Iterable[Tree]) -> None:
        """Add every way to say each word."""
        with interpreted_by(self):
            for word in words:
                known = len(self.urns), len(self.restaurants)
                self._runs_left += MEAN_PATHS
                try:
                    self._call(WORD, self.speak, word, False)
                except RecursionError:
                    message = f"{excerpt(word)} is too deep to trace, or else {ENDLESS}"
                    raise UnsupportedProgram(message) from None
                if (len(self.urns), len(self.restaurants)) != known:
                    self.witnesses.append(word)

    def trace_tops(self, rules: Iterable[Tree]) -> None:
        """Add, for each rule, the word item that stands for all words with that top rule."""
        with interpreted_by(self):
            for rule in rules:
                self._call(WORD, self.speak, rule, True)

    def retrace(self, words: Iterable[Tree]) -> None:
        """Trace words again from nothing, which fails if the program now does otherwise."""
        self._traced.clear()
        known = len(self.items)
        self.trace(words)
        if len(self.items) != known:
            raise UnsupportedProgram(NOT_REPEATABLE)

    def circuit(self) -> Circuit:
        """What has been traced so far."""
        ways = [way for own in self._ways for way in own]
        graph = Graph(
            np.array([item.source for item in self.items], np.int64),
            np.cumsum([0, *map(len, self._ways)]),
            np.cumsum([0, *(len(way.draws) for way in ways)]),
            np.array([way.log_fixed for way in ways], np.float64),
            np.array([draw for way in ways for draw in way.draws], np.int64),
            np.array([urn for urn, _ in self._priors], np.int64),
            np.array([prior for _, prior in self._priors], np.float64),
            np.array([0.0] * len(self.stems) + [self._indexes[urn].total for urn in self.urns]),
            len(self.stems),
        )
        memoizers: dict[PitmanYor[Any] | None, Memoizer] = {}
        if self.stems:
            settings = stem_hyperparameters(self.grammar)
            memoizers[None] = Memoizer(STEM, *settings, [*self.stems], [*self.stems.values()])
        for (memo, key), number in self.restaurants.items():
            fresh = Memoizer(memo.name, memo.discount, memo.concentration, [], [])
            memoizers.setdefault(memo, fresh).keys.append(key)
            memoizers[memo].restaurants.append(number)
        top_of = np.full(len(self.items), -1, np.int64)
        for item, top in self._tops.items():
            top_of[item] = self.items.get(top, -1)
        named = [way.steps for way in ways], dict(self.items), dict(self.outcomes)
        return Circuit(graph, *named, list(memoizers.values()), tuple(self.witnesses), top_of)

    def index(self, urn: Urn[Any]) -> Outcomes:
        """An urn's outcomes, kept while it lives: a fixed urn may be made anew on each call."""
        if urn not in self._indexes:
            self._indexes[urn] = Outcomes(urn)
        return self._indexes[urn]

    def draw(self, urn: Urn[Any]) -> int:
        path, node = self._here()
        outcomes = self.index(urn)
        source = urn if urn.learns else None
        index = self._choose(path, source, lambda: outcomes.allowed(node, path.top_only))
        path.steps.append(~index)
        prior = float(urn.prior[index])
        if urn.learns:
            number = self.urns.setdefault(urn, len(self.stems) + len(self.urns))
            path.draws.append(~self._outcome(number, outcomes.names[index], prior))
        else:
            path.log_fixed += math.log(prior / outcomes.total)
        self._note_top(path, has_rule(urn.outcomes[index]))
        return index

    def recall(self, memo: PitmanYor[Any], key: Hashable, arguments: tuple[Hashable, ...]) -> Any:
        number = self.restaurants.setdefault((memo, key), len(self.stems) + len(self.restaurants))
        return self._use(number, lambda: memo.function(*arguments))

    def stem(self, category: str) -> Tree:
        """The word leaves no choice, so this is a draw but not a step."""
        path, node = self._here()
        if node.label != category or node.branches:
            raise _DeadEnd
        path.draws.append(~self._outcome(self.stems[category], node, 0.0))
        self._note_top(path, True)
        return node

    def expanding(self, fragment: Tree) -> None:
        if self._paths:
            path, node = self._here()
            if not self._agrees(fragment, node, path.top_only):
                raise _DeadEnd
            self._note_top(path, has_rule(fragment))

    def _outcome(self, urn: int, name: Hashable, prior: float) -> int:
        outcome = self.outcomes.setdefault((urn, name), len(self.outcomes))
        if outcome == len(self._priors):
            self._priors.append((urn, prior))
        return outcome

    def _speaker(self, model: GrammarModel, grammar: Grammar) -> Callable[[], Tree]:
        """The usual speaker's `build` is traced here, a subtree at a time."""
        if type(model).speaker is not GrammarModel.speaker:
            return model.speaker(grammar)
        fragment = model.program(grammar)

        def whole(category: str) -> Any:
            if not self._paths:
                return fragment(category)
            if self._here()[1].label != category:
                raise _DeadEnd
            return self._use(SUBTREE, lambda: self._build(fragment))

        stand_in = copy.copy(model)
        object.__setattr__(stand_in, "program", lambda grammar: whole)
        return stand_in.speaker(grammar)

    def _build(self, fragment: Program) -> Tree:
        path = self._paths[-1]
        piece = self._use(PIECE, lambda: fragment(path.target.label))
        for address, _ in piece.variables:
            below = subtree_at(path.target, address)
            assert below is not None
            built = self._call(SUBTREE, lambda: self._build(fragment), below, path.top_only)
            if not built:
                raise _DeadEnd
            path.take(built[0].item)
        return path.target

    def _here(self) -> tuple[_Path, Tree]:
        if not self._paths:
            raise UnsupportedProgram(
                "the program makes a choice while it is being set up; every choice must be made "
                "inside the function that program() returns"
            )
        path = self._paths[-1]
        node = subtree_at(path.target, address_here())
        if node is None:
            raise _DeadEnd
        return path, node

    def _use(self, source: int, function: Callable[[], Any]) -> Any:
        """Choose among the values that a function can have here."""
        path, node = self._here()
        result = self._choose(
            path, source, lambda: self._call(source, function, node, path.top_only)
        )
        path.take(result.item)
        self._note_top(path, result.sets_top)
        return result.value

    def _choose(self, path: _Path, source: Any, options: Callable[[], Sequence[Option]]) -> Option:
        if path.made == len(path.script):
            if path.made >= MAX_CHOICES:
                raise UnsupportedProgram(
                    f"one call makes more than {MAX_CHOICES} choices: the word is very large, or "
                    f"else {ENDLESS}"
                )
            if not (found := options()):
                raise _DeadEnd
            path.script.append((source, found, 0))
        expected, found, which = path.script[path.made]
        if expected != source:
            raise UnsupportedProgram(NOT_REPEATABLE)
        path.made += 1
        return found[which]

    def _note_top(self, path: _Path, sets_top: bool) -> None:
        if sets_top and not address_here():
            if path.top_only:
                raise _TopKnown
            path.sets_top = True

    @staticmethod
    def _agrees(value: Any, node: Tree, top_only: bool) -> bool:
        return value.rule == node if top_only and has_rule(value) else describes(value, node)

    def _call(
        self, source: int, function: Callable[[], Any], target: Tree, top_only: bool
    ) -> list[_Result]:
        """Each value of a function that agrees with the target, as an item."""
        key = source, target, top_only
        if key not in self._traced:
            self._traced[key] = None
            with at_root():
                values = self._explore(function, target, top_only)
            self._traced[key] = [
                self._add(Item(source, value), paths)
                for value, paths in values.items()
                if source != WORD or value in (target, Top(target))
            ]
        if (results := self._traced[key]) is None:
            raise UnsupportedProgram(ENDLESS)
        return results

    def _explore(
        self, function: Callable[[], Any], target: Tree, top_only: bool
    ) -> dict[Any, list[_Path]]:
        """Run a function once for each path, depth first, and group the paths by their value."""
        values: dict[Any, list[_Path]] = {}
        script: list[tuple[Any, Sequence[Any], int]] = []
        for _ in range(MAX_PATHS):
            self._runs_left -= 1
            if self._runs_left < 0:
                break
            path = _Path(target, top_only, script)
            self._paths.append(path)
            try:
                value = function()
                if self._agrees(value, target, top_only):
                    self._note_top(path, has_rule(value))
                    values.setdefault(value, []).append(path)
            except _TopKnown:
                path.sets_top = True
                values.setdefault(Top(target), []).append(path)
            except _DeadEnd:
                pass
            finally:
                self._paths.pop()
            if path.made < len(script):
                raise UnsupportedProgram(NOT_REPEATABLE)
            while script and script[-1][2] + 1 == len(script[-1][1]):
                script.pop()
            if not script:
                return values
            source, options, which = script.pop()
            script.append((source, options, which + 1))
        raise InputError(
            f"the program has too many ways to say {excerpt(target)}. Enumeration and the generic "
            f"kernel list them all, up to {MAX_PATHS:,} at one node and {MEAN_PATHS:,} a word on "
            "average, so they suit words, not sentences"
        )

    def _add(self, item: Item, paths: list[_Path]) -> _Result:
        ways = sorted(Way((*path.steps,), (*path.draws,), path.log_fixed) for path in paths)
        number = self.items.setdefault(item, len(self.items))
        if number == len(self._ways):
            self._ways.append(ways)
            if item.source >= 0 and paths[0].sets_top and not paths[0].top_only:
                self._tops[number] = Item(item.source, Top(paths[0].target.rule))
        elif ways != self._ways[number]:
            raise UnsupportedProgram(
                f"the ways to make {excerpt(item.value)} differ from one use to the next: either "
                f"a stored value leaves out a tree that was drawn for it, or {NOT_REPEATABLE}"
            )
        return _Result(item.value, number, paths[0].sets_top)
