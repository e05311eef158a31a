"""The English past tense: what adults' speech teaches each theory, and how that grows with age."""

from .adult import past_tense
from .growth import development, monthly_samples
from .paper import development_markdown, original_theories, past_tense_markdown
from .u_shape import u_shape
from .wugs import blocking, rating_correlations, wug_test

__all__ = [
    "blocking",
    "development",
    "development_markdown",
    "monthly_samples",
    "original_theories",
    "past_tense",
    "past_tense_markdown",
    "rating_correlations",
    "u_shape",
    "wug_test",
]
