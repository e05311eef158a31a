"""The results page: every experiment of "Productivity and Reuse", beside the paper's figures."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..datasets import registry
from ..datasets.errors import InputError
from ..datasets.files import PathLike, located, read_text, work_going_on, write_text
from ..inference.parallel import announce
from . import zoo
from .derivation import derivation_report, held_out_novelty
from .derivation.paper import derivation_markdown, novelty_markdown
from .report import Report
from .verbs import development, development_markdown, past_tense, past_tense_markdown
from .verbs.paper import both_procedures

TITLE = "# Results"
HEADINGS = {
    "past-tense": "The past tense (Table 1)",
    "development": "Development (Figure 6)",
    "derivation": "Derivation (Tables 2 to 4)",
    "novelty": "New words in held-out text",
}
INTRODUCTION = """\
Each result of Timothy J. O'Donnell's *Productivity and Reuse in Language: A Bayesian Framework*
stands here beside ours. The paper's corpora cannot be redistributed, so ours are open stand-ins,
and nothing was tuned toward its figures. A plain row is under the defaults: the posterior, seated
by token, with an open vocabulary and learned discounts and concentrations. Rows marked "original"
follow [the original program's procedure](past-tense.md#the-original-procedure), and are not the
posterior. Either way π = 1 and the coins are Beta(0.5, 0.5). Brackets hold 95% intervals. The pages
on [the past tense](past-tense.md) and [derivation](derivation.md) give the methods and the gaps.

One command writes this page. With `--only` it makes some sections again and keeps the others.
With `--checkpoint FOLDER` it keeps every fit, and a later run goes on from those.

```sh
wuglab replicate --page docs/results.md --childes BROWN --ratings RATINGS
```

`BROWN` is the Brown corpus of CHILDES, and `RATINGS` is Albright and Hayes's table of made-up
verbs; both may be left out. TUBELEX is downloaded, unless `--folder` says where it is."""


class Experiment(NamedTuple):
    """How to run one section, and how to write it up."""

    run: Callable[[dict[str, Any]], Report]
    markdown: Callable[[Report], str]
    flags: str = ""


def replicate(
    page: PathLike,
    only: Iterable[str] | None = None,
    *,
    out: PathLike | None = None,
    folder: PathLike | None = None,
    childes: PathLike | None = None,
    ratings: PathLike | None = None,
    **options: Any,
) -> Report:
    """Run the experiments, and write each one's section of `page` as soon as it ends.

    With `out`, each experiment's tables and figures go to a folder there. `folder` holds TUBELEX.
    The options are those of `inference.fit`. Each section has a subfolder of `checkpoint`, which
    `compare`, `derivation` or `past_tense` can share, so that no fit is made twice.
    """
    asked = list(HEADINGS) if only is None else [only] if isinstance(only, str) else list(only)
    if unknown := set(asked) - HEADINGS.keys():
        raise InputError(f"there is no section {min(unknown)!r}; there are {', '.join(HEADINGS)}")
    if fixed := sorted(options.keys() & {"seating", "vocabulary", "original"}):
        raise InputError(f"the page has the defaults and the original procedure, so no {fixed[0]}")
    for path in (folder, childes, ratings):
        if path is not None and not located(path).exists():
            raise InputError("does not exist", path)
    options = {name: value for name, value in options.items() if value is not None}
    sections, experiments = read_sections(page), _experiments(folder, childes, ratings)
    result = Report(f"Results in {page}", settings=options)
    for name in (name for name in HEADINGS if name in asked):
        announce(HEADINGS[name], options.get("progress", True))
        report = experiments[name].run(zoo.within(options, name))
        if any("interrupted" in finding for finding in report.findings):
            result.findings.append(
                f"The run was interrupted, so {name} and the rest are as before."
            )
            break
        sections[name] = section(name, experiments[name], report, options)
        with work_going_on():
            write_sections(page, sections)
            if out is not None:
                report.write(Path(out) / name)
        result.findings += [f"{name}: {finding}" for finding in report.findings]
        result.summary |= {
            f"{name}: {title}": rows for title, rows in [*report.summary.items()][:1]
        }
    return result


def section(name: str, experiment: Experiment, report: Report, options: Mapping[str, Any]) -> str:
    """An experiment's write-up, and the command that makes it again."""
    shown = [key for key in ("chains", "warmup", "draws", "seed") if key in options]
    flags = experiment.flags + "".join(f" --{key} {options[key]}" for key in shown)
    return f"{experiment.markdown(report).strip()}\n\nFrom `wuglab replicate --only {name}{flags}`."


def read_sections(page: PathLike) -> dict[str, str]:
    """The text of each section of a results page. Any other file is refused, to keep it safe."""
    if not Path(page).exists():
        return {}
    start, *rest = re.split(r"^## (.*)\n", read_text(page), flags=re.MULTILINE)
    names = {heading: name for name, heading in HEADINGS.items()}
    if start.split()[:20] != f"{TITLE} {INTRODUCTION}".split()[:20] or {*rest[::2]} - names.keys():
        raise InputError("holds other text, which would be lost; name another file", page)
    return {names[title]: text.strip() for title, text in zip(rest[::2], rest[1::2], strict=True)}


def write_sections(page: PathLike, sections: Mapping[str, str]) -> None:
    """Write the page, with a note for each section that has not been run."""
    parts = [TITLE, INTRODUCTION]
    for name, heading in HEADINGS.items():
        parts += [f"## {heading}", sections.get(name, f"Run `wuglab replicate --only {name}`.")]
    write_text(page, "\n\n".join(parts) + "\n")


def _experiments(
    folder: PathLike | None, childes: PathLike | None, ratings: PathLike | None
) -> dict[str, Experiment]:
    def novelty(options: dict[str, Any]) -> Report:
        corpus = registry.load("english-derivation-large", folder=folder)
        return held_out_novelty(None, corpus, **options)

    return {
        "past-tense": Experiment(
            lambda options: past_tense(both_procedures(), ratings=ratings, **options),
            past_tense_markdown,
            " --ratings RATINGS" if ratings else "",
        ),
        "development": Experiment(
            lambda options: development(both_procedures(), childes, **options),
            development_markdown,
            " --childes BROWN" if childes else "",
        ),
        "derivation": Experiment(
            lambda options: derivation_report(both_procedures(), **options), derivation_markdown
        ),
        "novelty": Experiment(novelty, novelty_markdown),
    }
