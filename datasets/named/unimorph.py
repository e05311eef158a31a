"""UniMorph's languages, each pinned to a commit and a checksum."""

from pathlib import Path

from ..errors import InputError
from ..files import PathLike
from ..paradigms import Paradigms, read_paradigms
from ..tables import read_table

SUMMARY = 'Paradigms of one UniMorph language, such as language="isl" (a download of up to 5 MB)'
CREDIT = (
    "UniMorph (Kirov et al. 2018) and the sources named in each language's repository at "
    "github.com/unimorph; CC BY-SA 3.0, but LGPLLR for ckb, CC BY 4.0 for jpn, "
    "and none stated for swe."
)
URL = "https://raw.githubusercontent.com/unimorph/{language}/{commit}/{language}"
PINS = Path(__file__).parent.parent / "paradigms" / "unimorph_pins.tsv"


def languages() -> dict[str, tuple[str, str]]:
    """The commit and the checksum of each language, by its ISO 639-3 code."""
    return _pins("sha256")


def credit(language: str) -> str:
    """The credit for one language, with the licence that its pinned commit states."""
    commit, licence = _pins("licence")[language]
    return (
        "UniMorph (Kirov et al. 2018) and the sources named in "
        f"github.com/unimorph/{language}, at commit {commit}. Licence: {licence}."
    )


def load(language: str, folder: PathLike | None = None) -> Paradigms:
    """Download a language once, into `folder` or the user's cache, and read it."""
    from ..download import fetch

    if language not in (pins := languages()):
        known = f"there are {', '.join(pins)}; read others with read_paradigms"
        raise InputError(f"no UniMorph language {language!r} is pinned; {known}")
    commit, sha256 = pins[language]
    path = fetch(URL.format(language=language, commit=commit), sha256, folder)
    return read_paradigms(path, name=language)


def _pins(column: str) -> dict[str, tuple[str, str]]:
    rows = read_table(PINS, ["language"]).select("language", "commit", column)
    return {language: (commit, value) for _, (language, commit, value) in rows}
