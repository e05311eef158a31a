"""The grammars that candidate rules span, and the greedy search among them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from math import inf

from ...models.morphology.spelling import NO_CHANGE, Alphabet, Analysis, Rule
from .lexicon import Lexicon
from .rule_proposals import Family

MAX_PASSES = 10

Watcher = Callable[[str, Lexicon], None]
"""Called with the kind of move after each one that is accepted."""


class RuleSpace:
    """One grammar for each set of candidate rules.

    A word takes its new analysis when its rule is in the set. The unchanged forms of a stem follow
    as soon as any of its words has moved, which merges stems such as `bik` and `bike`.
    """

    def __init__(
        self, families: Sequence[Family], start: Mapping[str, Analysis], alphabet: Alphabet
    ) -> None:
        self.families = families
        self.start = {word: start[word] for family in families for word in family}
        needs = {
            word: Rule(change, alphabet.context(stem, suffix))
            for family in families
            for word, (stem, suffix, change) in family.items()
            if change != NO_CHANGE
        }
        self.rules = sorted(set(needs.values()))
        numbers = {rule: number for number, rule in enumerate(self.rules)}
        self.needs = {word: numbers[rule] for word, rule in needs.items()}
        """The number of the rule that each word needs."""
        self._rules_of = [{self.needs[w] for w in family if w in needs} for family in families]
        self.users: list[list[int]] = [[] for _ in self.rules]
        """The families that each rule touches."""
        for family, own in enumerate(self._rules_of):
            for number in own:
                self.users[number].append(family)
        groups = defaultdict(list)
        for number in sorted(numbers.values(), key=lambda own: -len(self.users[own])):
            groups[self.rules[number].change].append(number)
        self.groups = list(groups.values())
        """The rules of each change, the most used first."""

    def moves(self, lexicon: Lexicon, old: set[int], new: set[int]) -> dict[str, Analysis]:
        """The words whose analyses differ between two sets of rules, the first being in force."""
        moved = {}
        for family in sorted({family for rule in old ^ new for family in self.users[rule]}):
            merged = not new.isdisjoint(self._rules_of[family])
            for word, analysis in self.families[family].items():
                rule = self.needs.get(word)
                wanted = analysis if (merged if rule is None else rule in new) else self.start[word]
                if wanted != lexicon.analyses[word]:
                    moved[word] = wanted
        return moved

    def switch(self, lexicon: Lexicon, old: set[int], new: set[int]) -> None:
        """Put another set of rules in force."""
        lexicon.commit(lexicon.price(self.moves(lexicon, old, new)))

    def numbers(self, rules: Collection[Rule]) -> set[int]:
        """The numbers of these rules."""
        return {number for number, rule in enumerate(self.rules) if rule in rules}


def choose_rules(lexicon: Lexicon, space: RuleSpace, watch: Watcher) -> set[int]:
    """Add and remove rules while the description gets shorter, and return those in force.

    Collapsing a signature may take several rules. So all the rules of a change go in together,
    those that do not pay are taken out again, and the result stands if it is shorter.
    """
    active: set[int] = set()
    # The search comes back to many sets of rules, and each has one length whatever led to it.
    lengths = {frozenset(active): lexicon.bits}
    tried: set[tuple[frozenset[int], int]] = set()

    def flip(rules: set[int], forced: bool = False) -> bool:
        proposed = frozenset(active ^ rules)
        if not forced and lengths.get(proposed, -inf) >= lexicon.bits:
            return False
        edit = lexicon.price(space.moves(lexicon, active, active ^ rules))
        lengths[proposed] = lexicon.bits + edit.bits
        if accepted := forced or edit.bits < 0:
            lexicon.commit(edit)
            active.symmetric_difference_update(rules)
        return accepted

    def add_and_prune(group: list[int]) -> bool:
        before, bits = active.copy(), lexicon.bits
        if (attempt := (frozenset(active), group[0])) in tried:
            return False
        tried.add(attempt)
        added = [rule for rule in reversed(group) if rule not in active]
        flip(set(added), forced=True)
        while kept := [rule for rule in added if rule in active]:
            if not sum(flip({rule}) for rule in kept):
                break
        if lexicon.bits >= bits:
            flip(active ^ before, forced=True)
        return lexicon.bits < bits

    for _ in range(MAX_PASSES):
        bits = lexicon.bits
        for group in space.groups:
            if add_and_prune(group):
                watch("add rules", lexicon)
            for rule in group:
                if flip({rule}):
                    watch("add rules" if rule in active else "remove a rule", lexicon)
        if lexicon.bits == bits:
            break
    return active
