"""One learner at one stage: what it has stored, and why it answers as it does."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from ...datasets.views import html_view
from ...inference.categories.neighbours import NO_ANSWER, TIE, classify
from .contexts import Stage
from .timeline import Ints


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """The cues and neighbours that decided one word's category."""

    word: str
    answer: str | None
    """None if the word shares no cue with another."""
    gold: str | None
    cues: pd.DataFrame
    """The word's cues: count in the test speech, count for the nearest word, and share of
    their similarity."""
    neighbours: pd.DataFrame
    """The closest stored words: category, similarity, frequency, and whether each voted."""

    @property
    def verdict(self) -> str:
        """The outcome in one sentence."""
        tagged = f"it is tagged {self.gold}" if self.gold else "its tag has no category"
        if self.answer is None:
            return f"{self.word!r} gets no answer, since it shares no cue with a word; {tagged}."
        voters = self.neighbours.loc[self.neighbours["votes"], "word"].tolist()
        shown = ", ".join(map(repr, voters[:5])) + " and others" * (len(voters) > 5)
        return f"{self.word!r} is classified as {self.answer}, after {shown}; {tagged}."

    def __repr__(self) -> str:
        tables = (table.head(10) for table in (self.neighbours, self.cues) if len(table))
        return "\n\n".join([self.verdict, *(table.to_string(index=False) for table in tables)])

    def _repr_html_(self) -> str:
        return html_view(self.verdict, self.neighbours) + html_view("Its cues", self.cues)


@dataclass(frozen=True, eq=False)
class Memory:
    """Word vectors from training and from the test speech, over the same candidate cues."""

    stage: Stage
    stored: sparse.csr_array
    """Cues by words: the contexts, then the endings."""
    queries: sparse.csr_array
    """The words to classify, by cues."""
    query_words: Ints
    endings: list[str]
    cues: Ints
    """The candidates that the learner keeps."""

    def classify(self) -> Ints:
        """Each query's category number, or NO_ANSWER."""
        labels, frequency = self.stage.labels, self.stage.frequency
        return classify(self.stored, self.queries, self.cues, labels, frequency, self.query_words)

    def cue_names(self) -> list[str]:
        """The kept cues as text."""
        contexts = self.stage.contexts
        return [*contexts.names(self.cues[self.cues < len(contexts)]), *self.endings]

    def asking_from_training(self) -> "Memory":
        """The same memory, with the queries' training counts in place of their test counts."""
        return replace(self, queries=self.stored.T.tocsr()[self.query_words])

    def explain(self, gold: str | None, neighbours: int) -> Explanation:
        """The reasons for the first query's answer, with at least that many neighbours."""
        stage, timeline = self.stage, self.stage.contexts.timeline
        vectors = self.stored[self.cues].T.tocsr().astype(float)
        query = self.queries[[0]].toarray()[0, self.cues]
        lengths = np.sqrt(vectors.power(2).sum(axis=1) * np.square(query, dtype=float).sum())
        similarity = vectors @ query / np.where(lengths > 0, lengths, 1)
        similarity[self.query_words[0]] = 0
        similarity[stage.labels < 0] = 0
        votes = (similarity > 0) & (similarity >= similarity.max() * (1 - TIE))
        order = np.lexsort((-stage.frequency, -np.where(votes, 1, similarity)))
        closest = order[: min(max(neighbours, votes.sum()), (similarity > 0).sum())]
        table = pd.DataFrame(
            {
                "word": [timeline.vocabulary[word] for word in closest],
                "category": [timeline.categories[label] for label in stage.labels[closest]],
                "similarity": similarity[closest],
                "frequency": stage.frequency[closest],
                "votes": votes[closest],
            }
        )
        answer = int(self.classify()[0])
        deciding = closest[stage.labels[closest] == answer][:1]
        nearest = vectors[deciding].sum(axis=0)
        cues = pd.DataFrame({"cue": self.cue_names(), "count": query})
        cues["neighbour_count"] = nearest.astype(int)
        cues["share"] = query * nearest / max(query @ nearest, 1)
        cues = cues[query > 0].sort_values(["share", "count"], ascending=False, kind="stable")
        return Explanation(
            timeline.vocabulary[self.query_words[0]],
            None if answer == NO_ANSWER else timeline.categories[answer],
            gold,
            cues.reset_index(drop=True),
            table,
        )
