"""Memory-based category learning, trained stage by stage and tested on the last months."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd
from scipy import sparse

from ...datasets.errors import InputError, excerpt
from ...datasets.files import PathLike, normalize
from ...datasets.speech import DEFAULT_TAGS, Speech, read_tag_table, read_tagged
from ...inference.categories.neighbours import NO_ANSWER
from ...inference.parallel import progress_bar, run_jobs
from ...models.base import require_one_of, require_whole
from .contexts import Contexts, Stage
from .endings import ending_cues, weigh_endings
from .learners import Learner, learner_grid
from .memory import Explanation, Memory
from .scores import rate
from .timeline import NO_CATEGORY, Ints, Timeline, majority

BASELINE = "majority baseline"


class Curves(NamedTuple):
    """Scores with a row per learner and stage, and the same by category."""

    overall: pd.DataFrame
    by_category: pd.DataFrame


class CategoryExperiment:
    """Adult speech cut into training stages and a test, ready for any learner.

    `tags` maps corpus tags to categories: a mapping, or a table with the columns tag and category.
    `test_months` is the number of last months (with no ages, transcripts) to test on; by default
    as many as hold a fifth of the speech. `test_words` is "shared", for the words that every
    child and every child's adults say, or "all". `predictability` is "conditional", the mean
    P(context | word), or "log", the mean of log n(word, context) / log n(word).
    """

    def __init__(
        self,
        speech: Speech | PathLike,
        *,
        tags: Mapping[str, str] | PathLike | None = None,
        test_months: int | None = None,
        test_words: str = "shared",
        predictability: str = "conditional",
    ) -> None:
        require_one_of("predictability", predictability, "conditional", "log")
        if tags is not None and not isinstance(tags, Mapping):
            tags = read_tag_table(tags)
        self.speech = speech if isinstance(speech, Speech) else read_tagged(speech)
        self.predictability = predictability
        table = DEFAULT_TAGS if tags is None else tags
        self.timeline = Timeline(self.speech, table, test_months, test_words)
        self.contexts = Contexts(self.timeline)
        self._endings: dict[tuple[str, int], tuple[list[str], sparse.csr_array]] = {}

    @property
    def notes(self) -> list[str]:
        """Sentences on what was skipped, on tags with no mapping, and on missing ages."""
        return [*self.speech.notes, *self.timeline.notes]

    @property
    def tags(self) -> pd.DataFrame:
        """Each tag of the adult speech, with its category ("" for none) and its tokens."""
        return pd.DataFrame(self.timeline.tags, columns=["tag", "category", "tokens"])

    @property
    def stages(self) -> list[int]:
        """The last month (or transcript) of training at each stage."""
        return list(self.timeline.stages)

    def curves(
        self,
        learners: Iterable[Learner | str] | Learner | str | None = None,
        *,
        workers: int | None = None,
        progress: bool = True,
    ) -> Curves:
        """Train and test at every stage. The default is the full grid; the baseline is added."""
        if isinstance(learners, Learner | str):
            learners = [learners]
        chosen = list(dict.fromkeys(map(Learner.parse, learners or learner_grid())))
        stages = range(len(self.stages))
        cores = joblib.cpu_count() if workers is None else require_whole("workers", workers)
        shares = [stages[start::cores] for start in range(min(cores, len(stages)))]
        tallies: dict[int, Ints] = {}
        with progress_bar("Learning categories", len(shares), progress) as tick:
            job = partial(self._tally_stages, chosen)
            for share in run_jobs(job, shares, workers=workers, threads=True):
                tallies |= share
                tick(1)
        counts = np.stack([tallies[stage] for stage in stages], axis=1)
        return Curves(self._tabulate(chosen, counts, False), self._tabulate(chosen, counts, True))

    def memory(
        self, learner: Learner | str = "both", stage: int | None = None, words: Ints | None = None
    ) -> Memory:
        """A learner's vectors at a stage (by default the last), with the test words as queries."""
        if stage is not None and stage not in self.stages:
            raise InputError(f"the stage must be one of {self.stages}, not {stage!r}")
        (heard,) = self.contexts.stages(
            [self.stages.index(self.stages[-1] if stage is None else stage)]
        )
        return next(self.memories([Learner.parse(learner)], heard, words))

    def memories(
        self, learners: Sequence[Learner], stage: Stage, words: Ints | None = None
    ) -> Iterator[Memory]:
        """Each learner's vectors at one stage."""
        queries = self._test_queries if words is None else self._test_counts[words]
        words = self.timeline.test_words if words is None else words
        spaces: dict[str | None, Any] = {None: (stage.counts, queries, [])}
        for learner in learners:
            if learner.endings is not None and learner.endings not in spaces:
                spaces[learner.endings] = self._with_endings(learner.endings, stage, queries, words)
            stored, asked, names = spaces[learner.endings]
            contexts = learner.select(stage, self.predictability)
            cues = np.concatenate([contexts, len(self.contexts) + np.arange(len(names))])
            yield Memory(stage, stored, asked, words, names, cues)

    def cues(self, learner: Learner | str = "both", stage: int | None = None) -> pd.DataFrame:
        """The cues that a learner keeps, most frequent first, with their tokens and words."""
        memory = self.memory(learner, stage)
        counts = memory.stored[memory.cues]
        columns = {"tokens": counts.sum(axis=1), "words": np.diff(counts.indptr)}
        table = pd.DataFrame({"cue": memory.cue_names(), **columns})
        return table.sort_values("tokens", ascending=False, kind="stable", ignore_index=True)

    def answers(self, learner: Learner | str = "both", stage: int | None = None) -> pd.DataFrame:
        """Each test word with its gold category and the learner's answer ("" for none)."""
        timeline = self.timeline
        names = np.array([*timeline.categories, ""])
        words = [timeline.vocabulary[word] for word in timeline.test_words]
        answers = names[self.memory(learner, stage).classify()]
        return pd.DataFrame({"word": words, "gold": names[timeline.gold], "answer": answers})

    def explain(
        self,
        word: str,
        learner: Learner | str = "both",
        stage: int | None = None,
        neighbours: int = 10,
    ) -> Explanation:
        """The cues and neighbours that decide a word's category.

        A word that the test speech lacks is classified from its training counts instead.
        """
        timeline, form = self.timeline, normalize(word).strip().casefold()
        number = timeline.vocabulary.index(form) if form in timeline.vocabulary else -1
        if not (timeline.words == number).any():
            raise InputError(f"no adult says {excerpt(word)}", timeline.name)
        memory = self.memory(learner, stage, np.array([number]))
        label = majority(self._test_labels)[number]
        if not self._test_labels[number].any():
            memory, label = memory.asking_from_training(), memory.stage.labels[number]
        gold = None if label == NO_CATEGORY else timeline.categories[label]
        return memory.explain(gold, require_whole("neighbours", neighbours))

    def __repr__(self) -> str:
        return "\n".join([f"<CategoryExperiment: {self.design}>", *self.notes])

    @property
    def design(self) -> str:
        """The split and the test words, in words."""
        timeline = self.timeline
        first, last = timeline.test_span
        return (
            f"training on {timeline.test_start:,} adult tokens up to {timeline.unit} "
            f"{self.stages[-1]}, testing on {len(timeline.words) - timeline.test_start:,} in "
            f"{timeline.unit}s {first} to {last}, with {len(timeline.test_words):,} "
            f"{'words that children and caregivers share' if timeline.shared else 'test words'}"
        )

    @cached_property
    def _test_counts(self) -> sparse.csr_array:
        """Words by contexts."""
        return self.contexts.count(self.timeline.test_start, len(self.timeline.words)).T.tocsr()

    @cached_property
    def _test_queries(self) -> sparse.csr_array:
        return self._test_counts[self.timeline.test_words]

    @cached_property
    def _test_labels(self) -> Ints:
        return self.timeline.count_labels(self.timeline.test_start, len(self.timeline.words))

    def _with_endings(
        self, kind: str, stage: Stage, queries: sparse.csr_array, words: Ints
    ) -> tuple[sparse.csr_array, sparse.csr_array, list[str]]:
        """The stored vectors and the queries with endings added, and the endings' names."""
        if (key := (kind, stage.index)) not in self._endings:
            self._endings[key] = ending_cues(kind, self.timeline.vocabulary, stage.frequency)
        names, has = self._endings[key]
        heard = weigh_endings(has, stage.frequency)
        tested = weigh_endings(has, self._test_labels.sum(axis=1))[:, words].T
        stored = sparse.vstack([stage.counts, heard], "csr")
        return stored, sparse.hstack([queries, tested], "csr"), names

    def _tally_stages(self, learners: Sequence[Learner], indices: range) -> dict[int, Ints]:
        """For each stage, learner and category: cues stored, words answered, and words correct."""
        gold, size = self.timeline.gold, len(self.timeline.categories)

        def tally(cues: int, answers: Ints) -> list[Ints]:
            answered = np.bincount(answers[answers != NO_ANSWER], minlength=size)
            return [
                np.full(size, cues),
                answered,
                np.bincount(gold[answers == gold], minlength=size),
            ]

        tallies = {}
        for stage in self.contexts.stages(indices):
            rows = [tally(len(one.cues), one.classify()) for one in self.memories(learners, stage)]
            baseline = np.full(len(gold), _commonest(stage.labels))
            tallies[stage.index] = np.array([*rows, tally(0, baseline)])
        return tallies

    def _tabulate(self, learners: Sequence[Learner], tallies: Ints, apart: bool) -> pd.DataFrame:
        """`tallies` is by learner, stage, measure and category; `apart` keeps categories apart."""
        timeline = self.timeline
        cues, answered, correct = np.moveaxis(tallies, 2, 0)
        words = np.bincount(timeline.gold, minlength=len(timeline.categories))
        if not apart:
            cues = cues[..., :1]
            answered, correct, words = (
                n.sum(-1, keepdims=True) for n in (answered, correct, words)
            )
        rows = [
            (one.name, one.contexts, "+".join(one.information), one.endings or "")
            for one in learners
        ]
        about = np.array([*rows, (BASELINE, "", "", "")], dtype=object).T[:, :, None, None]
        precision, recall = rate("precision", correct, answered), rate("recall", correct, words)
        columns: dict[str, Any] = {
            "learner": about[0],
            "stage": np.array(timeline.stages)[:, None],
            **({"category": np.array(timeline.categories)} if apart else {}),
            "precision": precision["precision"],
            "recall": recall["recall"],
            "cues": cues,
            **precision,
            **recall,
            "words": words,
            "answered": answered,
            "correct": correct,
            **dict(zip(("contexts", "information", "endings"), about[1:], strict=True)),
            "unit": timeline.unit,
            "training_tokens": np.array(timeline.stage_ends)[:, None],
        }
        table = pd.DataFrame(
            {k: np.broadcast_to(v, cues.shape).flatten() for k, v in columns.items()}
        )
        table.attrs["notes"] = self.notes
        return table


def _commonest(labels: Ints) -> int:
    """The category that most training words have."""
    known = labels[labels != NO_CATEGORY]
    return int(np.bincount(known).argmax()) if len(known) else NO_ANSWER


def category_learning(
    speech: Speech | PathLike,
    learners: Iterable[Learner | str] | None = None,
    *,
    endings: str | None = None,
    by_category: bool = False,
    workers: int | None = None,
    **design: Any,
) -> pd.DataFrame:
    """Learning curves: a row per learner and stage, with precision, recall and cues stored.

    Precision is the share of answers that are right, and recall the share of all test words that
    are answered rightly: a word that no cue covers gets no answer, which lowers recall alone.
    The default learners are the full grid and a majority baseline. `endings` ("letters" or "mdl")
    gives them cues below the word, and `by_category` gives a row per category too. Other options
    are those of `CategoryExperiment`. `attrs["notes"]` says what was skipped or had no mapping.
    """
    if isinstance(learners, Learner | str):
        learners = [learners]
    chosen = list(map(Learner.parse, learners or learner_grid()))
    if endings is not None:
        chosen = [Learner(one.contexts, one.information, endings) for one in chosen]
    curves = CategoryExperiment(speech, **design).curves(chosen, workers=workers)
    return curves.by_category if by_category else curves.overall
