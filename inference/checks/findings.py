"""What `check` reports."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

PASSED, FAILED, SKIPPED = "passed", "FAILED", "skipped"

MAX_ERRORS = 5.0
"""In standard errors. A right sampler strays this far in fewer than one check in a thousand."""
ROUNDING = 1e-8


class Finding(NamedTuple):
    """The outcome of one test, and what it means."""

    status: str
    explanation: str


class Gap(NamedTuple):
    """A mean as it was found and as it should be, with the standard error of the difference."""

    quantity: str
    found: float
    expected: float
    standard_error: float

    @property
    def errors(self) -> float:
        """The size of the difference, in standard errors."""
        size = abs(self.found - self.expected) / max(self.standard_error, ROUNDING)
        return size if size == size else float("inf")


def judge(gaps: Sequence[Gap], agreement: str, reference: str) -> Finding:
    """Pass or fail on the largest of some gaps."""
    worst = max(gaps, key=lambda gap: gap.errors)
    if worst.errors <= MAX_ERRORS:
        return Finding(
            PASSED,
            f"{agreement} The largest of {len(gaps)} gaps is {worst.errors:.1f} standard errors.",
        )
    return Finding(
        FAILED,
        f"The sampler does not draw from the posterior: {worst.quantity} is {worst.found:.4g}, "
        f"but {reference} gives {worst.expected:.4g} ({worst.errors:.0f} standard errors apart). "
        "Suspect a move's acceptance ratio.",
    )


@dataclass(frozen=True, repr=False)
class CheckReport:
    """True if no test failed. Print it for the reasons."""

    model: str
    kernel: str
    findings: dict[str, Finding]
    """Under the names "program", "exchangeability", "enumeration" and "Geweke"."""

    @property
    def failed(self) -> list[str]:
        """The names of the tests that failed."""
        return [name for name, finding in self.findings.items() if finding.status == FAILED]

    @property
    def passed(self) -> bool:
        """Whether no test failed."""
        return not self.failed

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        verdict = "passed" if self.passed else f"FAILED ({', '.join(self.failed)})"
        lines = [f"{self.model} on the {self.kernel} kernel: {verdict}"]
        for name, (status, explanation) in self.findings.items():
            text = f"- {name}: {status}. {explanation}"
            lines.append(textwrap.fill(text, 96, subsequent_indent="  "))
        return "\n".join(lines)
