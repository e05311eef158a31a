"""CHAT's headers: who speaks, in what language, and how old each target child is."""

import re
from typing import NamedTuple

from .records import Child, age_in_months

HEADERS = r"Begin|ID|Participants|Languages|Date|(?:Age|Birth) of [^\s:]+"

_DATE = re.compile(r"(\d\d?)-([A-Z]{3})-(\d{4})")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_TARGET = "Target_Child"


class Setting(NamedTuple):
    """The fields of an `Utterance` after its words."""

    speaker: str
    role: str
    child: str
    month: int | None
    other_children: tuple[Child, ...]


class Participants:
    """What the headers have said so far. Later ones hold from their place on, as in a diary."""

    def __init__(self) -> None:
        self._languages: list[str] = []
        self._roles: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._ages: dict[str, str] = {}
        self._births: dict[str, str] = {}
        self._date = ""

    def read(self, header: str, value: str) -> None:
        """Take in one header."""
        kind, _, code = header.upper().partition(" OF ")
        if kind == "PARTICIPANTS":
            for parts in map(str.split, value.split(",")):
                if len(parts) > 1:
                    self._roles.setdefault(parts[0].upper(), parts[-1])
                    self._names[parts[0].upper()] = " ".join(parts[1:-1])
        elif kind == "ID" and len(fields := [one.strip() for one in value.split("|")]) > 3:
            self._ages[fields[2].upper()] = fields[3] or self._ages.get(fields[2].upper(), "")
            if len(fields) > 7 and fields[7]:
                self._roles[fields[2].upper()] = fields[7]
        elif kind == "LANGUAGES":
            self._languages = re.findall(r"\w+", value.casefold())
        elif kind == "DATE":
            self._date = value
        elif kind == "AGE":
            self._ages[code] = value.strip()
        elif kind == "BIRTH":
            self._births[code] = value

    def setting(self, speaker: str) -> Setting:
        """A target child's lines are that child's. All others go with CHI, or the first target."""
        code, targets = speaker.upper(), self._targets()
        own = code if code in targets else targets[0]
        others = tuple(self._child(one) for one in targets if one != own)
        role = _TARGET if code in targets else self._roles.get(code, "")
        return Setting(speaker, role, *self._child(own), others)

    def languages(self, precode: str = "") -> tuple[str, str]:
        """An utterance's language, and that of a word in it that is marked only as foreign."""
        own = precode or next(iter(self._languages), "")
        return own, next((one for one in self._languages if one != own), "und")

    def unreadable_ages(self) -> list[str]:
        """The target children's ages that are given, but not in CHAT's notation."""
        ages = (self._ages.get(code, "") for code in self._targets())
        return [age for age in ages if any(map(str.isdigit, age)) and age_in_months(age) is None]

    def _targets(self) -> list[str]:
        codes = [code for code, role in self._roles.items() if role.title() == _TARGET]
        return sorted(codes, key=lambda code: code != "CHI") or ["CHI"]

    def _child(self, code: str) -> Child:
        month = age_in_months(self._ages.get(code, ""))
        if month is None:
            month = _months_between(self._births.get(code, ""), self._date)
        name, first = self._names.get(code, ""), self._targets()[0]
        if code != first and name in ("", self._names.get(first)):
            name = code
        return Child(name, month)


def _months_between(birth: str, date: str) -> int | None:
    """Whole months between two dates like 28-JUN-2001. `strptime` would read them by locale."""
    days = []
    for text in (birth, date):
        found = _DATE.fullmatch(text.strip().upper())
        if not found or found[2] not in _MONTHS:
            return None
        days.append((12 * int(found[3]) + _MONTHS.index(found[2])) * 32 + int(found[1]))
    return (days[1] - days[0]) // 32 if days[1] >= days[0] else None
