"""What the forms of a table mean: which stand for gaps, and whether spaces part segments."""

from collections import defaultdict
from collections.abc import Sequence

from ..errors import InputError, option
from ..files import PathLike
from .layouts import NOT_AVAILABLE, UNIMORPH, Records
from .segments import share_spaced

NO_FORM = {"", "-", "--", "---", "–", "—", "?", "#DEF#", "#MISSING#", *NOT_AVAILABLE}

# How programs write a missing value. Any of these could also be a word.
_PLACEHOLDERS = {"NA", "NaN", "NULL", "None", "nan", "null"}
_SAMPLE = 2000


def is_spaced(records: Records, path: PathLike) -> bool:
    """Whether spaces part the segments, as Paralex wants, or at most the words."""
    share = share_spaced(_sample(records))
    if 0.1 < share < 0.9:
        raise InputError(
            f"spaces seem to part the segments in {share:.0%} of the forms, but not in the rest. "
            f"If they do, give {option('spaced')}; if each letter is a segment, give "
            + option("spaced", False),
            path,
        )
    return share >= 0.9


def require_spaces(records: Records, path: PathLike) -> None:
    """Refuse to cut at spaces where there are none, and whole words would pass for segments."""
    long = any(len(form) > 3 for form in _sample(records))
    if long and not any(" " in row[4] for row in records.rows):
        message = "no form holds a space, so each would be one segment; give"
        raise InputError(f"{message} {option('spaced', False)}", path)


def placeholders(records: Records) -> set[tuple[str, str]]:
    """Each lexeme and form, such as NA, that stands for a gap and is not that lexeme's word."""
    owners: dict[str, set[str]] = defaultdict(set)
    for _, _, lexeme, _, form in records.rows:
        if form in _PLACEHOLDERS:
            owners[form].add(lexeme)
    forms = _sample(records) if owners else []
    in_capitals = 2 * sum(form.isupper() for form in forms if form not in owners) > len(forms)
    gaps = set()
    for word, lexemes in owners.items():
        related = {
            lexeme
            for _, _, lexeme, _, form in records.rows
            if lexeme in lexemes and (word in lexeme or (form != word and word in form))
        }
        if len(lexemes - related) >= 3 and (records.layout != UNIMORPH or not word.islower()):
            gaps |= {(lexeme, word) for lexeme in lexemes - {word}}
        elif not word.islower() and not (in_capitals and word.isupper()):
            gaps |= {(lexeme, word) for lexeme in lexemes - related}
    return gaps


def _sample(records: Records) -> Sequence[str]:
    rows = records.rows[:: max(1, len(records.rows) // _SAMPLE)]
    return [row[4] for row in rows if row[4] not in NO_FORM]
