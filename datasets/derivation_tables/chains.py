"""One step for each word, with no cycles, and the trees that those steps chain into."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ..affix_lists import affixed
from ..errors import InputError, excerpt
from ..tree import Tree
from ..word_classes import CONTENT, UNKNOWN
from .steps import Step, change_of

MAX_STEPS = 100

CONFLICT, CYCLE = "conflict", "cycle"
OTHER_CATEGORIES, REPEATED = "other categories", "repeated"


def choose_steps(
    rows: Iterable[Step], counts: Mapping[str, int], tags: Mapping[str, str]
) -> tuple[dict[str, Step], list[tuple[Step, str]]]:
    """The step that each word takes, and the rows that are passed over, each with the reason.

    Of rows that conflict, the best has a base that occurs, a spelling that is usual for its affix,
    and the commonest affix. The order of the rows plays no part.
    """
    by_word: dict[str, list[Step]] = defaultdict(list)
    problems = []
    for row in rows:
        if row.base == row.word:
            problems.append((row, CYCLE))
        else:
            by_word[row.word].append(row)
    kept = [row for own in by_word.values() for row in own]
    spelling = {row: (row.affix, change_of(row.base, row.word, row.affix)) for row in kept}
    spellings = Counter(own for own in spelling.values() if own[1])
    joins = Counter((row.affix, row.base_category, row.category) for row in kept)

    def merit(row: Step) -> tuple[object, ...]:
        usual = joins[row.affix, row.base_category, row.category]
        return (
            row.base in counts,
            spellings[spelling[row]] > 1,
            usual * (4 if row.category == tags.get(row.word) else 1),
            counts.get(row.base, 0),
            row[:5],
            -row.line,
        )

    steps = {}
    for word, own in by_word.items():
        best = steps[word] = max(own, key=merit)
        own.remove(best)
        for row in own:
            same = REPEATED if row[:5] == best[:5] else OTHER_CATEGORIES
            problems.append((row, same if row[:3] == best[:3] else CONFLICT))
    for cycle in _cycles(steps):
        # The shortest word is the likeliest to be the source of the others.
        root = min(cycle, key=lambda word: (len(word), -counts.get(word, 0), word))
        problems.append((steps.pop(root), CYCLE))
    return _with_usual_categories(steps, tags), problems


def _cycles(steps: Mapping[str, Step]) -> list[list[str]]:
    cycles, first_walk = [], dict[str, int]()
    for walk, word in enumerate(steps):
        path = []
        while word in steps and word not in first_walk:
            first_walk[word] = walk
            path.append(word)
            word = steps[word].base
        if first_walk.get(word) == walk:
            cycles.append(path[path.index(word) :])
    return cycles


def _with_usual_categories(steps: dict[str, Step], tags: Mapping[str, str]) -> dict[str, Step]:
    """Fill in missing categories from the tags, or else from the affix's other words.

    A word also takes its tag if the affix makes that category more often than the listed one.
    """

    def tag(word: str) -> str:
        return own if (own := tags.get(word, "")) in CONTENT else ""

    joins = {
        word: (step.base_category or tag(step.base), step.category or tag(word))
        for word, step in steps.items()
    }
    made = Counter((steps[word].affix, *join) for word, join in joins.items())
    usual = {key[0]: key[1:] for key in sorted(made, key=lambda k: (all(k), made[k], k))}
    for word, step in steps.items():
        base, result = (own or u for own, u in zip(joins[word], usual[step.affix], strict=True))
        if tag(word) and made[step.affix, base, tag(word)] > made[step.affix, base, result]:
            result = tag(word)
        steps[word] = step._replace(base_category=base, category=result)
    return steps


def descends_from(word: str, ancestor: str, steps: Mapping[str, Step]) -> bool:
    """Whether the word is the ancestor, or is built on it."""
    while word != ancestor and word in steps:
        word = steps[word].base
    return word == ancestor


def same_lexeme(category: str, other: str) -> bool:
    """Nouns and adjectives pass for each other, but a verb spelled like either is another word."""
    return not category or not other or (category == "V") == (other == "V")


class Chains:
    """Builds each word's tree on the tree of its base."""

    def __init__(self, steps: Mapping[str, Step], whole: Mapping[str, Tree]) -> None:
        """`whole` holds trees that a database gives as they are."""
        self._steps, self._whole = steps, whole
        self._trees: dict[tuple[str, str], Tree] = {}

    def tree(self, word: str, category: str = "", depth: int = 0) -> Tree:
        """The word's tree, in this category if one is given."""
        if (word, category) not in self._trees:
            if depth > MAX_STEPS:
                message = f"is under more steps of derivation than the limit of {MAX_STEPS}"
                raise InputError(f"{excerpt(word)} {message}")
            step = self._steps.get(word)
            if word in self._whole:
                tree = self._whole[word]
            elif step and same_lexeme(step.category, category):
                base = self.tree(step.base, step.base_category, depth + 1)
                tree = affixed(base, *step.affix, category or step.category or UNKNOWN)
            else:
                tree = Tree(category or UNKNOWN, [word])
            self._trees[word, category] = tree
        return self._trees[word, category]
