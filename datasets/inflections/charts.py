"""Charts of phonological features: the user's own, and the one for IPA."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from ..errors import InputError, excerpt
from ..files import PathLike, numbered_lines
from ..paradigms.roles import REMARKS
from ..paradigms.segments import Features
from ..registry import embedded_path
from ..tables import NO_VALUE, read_rows
from .types import STRESS

FILE_NAME = "ipa-features.tsv.xz"

_SEGMENT_COLUMNS = ("segment", "seg.", "seg", "sound_id", "sound", "phoneme", "ipa", "symbol", "")
_NOT_FEATURES = {*REMARKS, *_SEGMENT_COLUMNS, "ascii", "value", "tier", "clts_id", "phoible_id"}
_USUAL_IPA = str.maketrans(
    {"g": "ɡ", "ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʦ": "t͡s", "ʣ": "d͡z", "ɚ": "ə˞", "ɝ": "ɜ˞", "ß": "s", ":": "ː"}
)


def read_chart(path: PathLike) -> Features:
    """Read a table with a row for each segment and a column for each feature.

    The segments are in a column `segment`, or in a first column with no name. An empty cell is no
    value; so is 0 in a chart of + and -, and -1 in the Minimal Generalization Learner's `.fea`.
    """

    def column(cells: list[str]) -> int | None:
        names = [cell.casefold() for cell in cells]
        named = [names.index(name) for name in _SEGMENT_COLUMNS[:-1] if name in names]
        found = named[0] if named else None if names[0] else 0
        return found if any(name not in _NOT_FEATURES for name in names) else None

    rows = read_rows(path, lambda cells: column(cells) is not None)
    if rows is None:
        raise InputError("no header row with a column segment and a column for each feature", path)
    start, key = next((at, k) for at, (_, r) in enumerate(rows) if (k := column(r)) is not None)
    header, body = [name.casefold() for name in rows[start][1]], rows[start + 1 :]
    missing = set(NO_VALUE)
    if header[0] == "ascii":
        # The second line of a .fea file abbreviates the features' names.
        body = body[1:] if body and not any(body[0][1][:2]) else body
        missing.add("-1")
    elif any("+" in cells[key + 1 :] for _, cells in body):
        missing.add("0")
    chart: dict[str, dict[str, str]] = {}
    for line, cells in body:
        if len(cells) <= key or not cells[key]:
            raise InputError("this row names no segment", path, line)
        if any(cells[len(header) :]):
            raise InputError(f"has {len(cells)} cells under {len(header)} column names", path, line)
        values = zip(header, (cell.removesuffix(".0") for cell in cells), strict=False)
        own = {
            name: value.replace("−", "-")
            for name, value in values
            if name not in _NOT_FEATURES and value.casefold() not in missing
        }
        if chart.setdefault(cells[key], own) != own:
            message = f"{excerpt(cells[key])} is listed twice, with other features"
            raise InputError(message, path, line)
    if not any(chart.values()):
        raise InputError("has no features beside its segments", path)
    return chart


def features_of(segments: Iterable[str], chart: Features | None) -> dict[str, dict[str, str]]:
    """The features of those segments that the chart knows. With no chart, they are read as IPA.

    A segment of several symbols that is not listed has the features of the longest listed start,
    and the rest as the feature `mark`: so it is for a diphthong, or for a letter with an accent.

    >>> found = features_of(["aɪ", "b", "ж"], None)
    >>> list(found), found["aɪ"]["syllabic"], found["aɪ"]["mark"]
    (['aɪ', 'b'], '+', 'ɪ')
    """
    if chart is None:
        listed: Features = _ipa_chart()
    else:
        listed = {unicodedata.normalize("NFD", segment): own for segment, own in chart.items()}
    found = {}
    for segment in segments:
        bare = unicodedata.normalize("NFD", segment.lstrip(STRESS) or segment)
        if chart is None:
            bare = bare.lower().translate(_USUAL_IPA)
            bare = tied if (tied := f"{bare[0]}\u0361{bare[1:]}") in listed else bare
        if end := next((end for end in range(len(bare), 0, -1) if bare[:end] in listed), 0):
            own = {name: str(value) for name, value in listed[bare[:end]].items()}
            extra = {"mark": bare[end:], "stressed": "+" * (segment[0] in STRESS)}
            found[segment] = own | {name: value for name, value in extra.items() if value}
    return found


class _PackedChart(Mapping[str, Mapping[str, str]]):
    """Of its six thousand segments a language uses a few dozen, so rows are unpacked on demand."""

    def __init__(self, names: list[str], rows: dict[str, str]) -> None:
        self.names, self.rows = names, rows

    def __getitem__(self, segment: str) -> dict[str, str]:
        return {k: v for k, v in zip(self.names, self.rows[segment], strict=True) if v != "0"}

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


@cache
def _ipa_chart() -> Features:
    header, *rows = (line.split("\t") for _, line in numbered_lines(embedded_path(FILE_NAME)))
    return _PackedChart(header, {unicodedata.normalize("NFD", ipa): own for ipa, own in rows})
