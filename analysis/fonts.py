"""Fonts for the words in figures, from those that the machine has."""

import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_told: set[str] = set()
"""The scripts that a warning has named."""


class FontWarning(UserWarning):
    """No installed font has some of a figure's letters."""


@contextmanager
def serving(*figures: Figure) -> Iterator[None]:
    """Give each text the fonts that its letters need, to be drawn inside the block.

    Where there are none, one warning takes the place of matplotlib's for each letter.
    """
    texts = [text for figure in figures for text in _texts(figure)]
    missing = {letter for text in texts for letter in _serve(text)}
    if scripts := sorted({_script(letter) for letter in missing} - _told):
        _told.update(scripts)
        warnings.warn(
            f"no installed font has some {', '.join(scripts)} letters, so images show boxes for "
            "them; report.html leaves them to the browser. Install a font such as Noto Sans for "
            "that script, and run again",
            FontWarning,
            stacklevel=4,
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"(?s)Glyph \d+ .* missing from font")
        yield


def goes_beyond_usual(figure: Figure) -> bool:
    """Whether the figure has letters that the default font lacks."""
    return any(_lacking(text.get_text(), FontProperties()) for text in _texts(figure))


def _texts(figure: Figure) -> list[Text]:
    """The figure's texts that are not plain ASCII."""
    for axes in figure.axes:
        # Ticks have no text until they are asked for.
        axes.get_xticklabels(which="both"), axes.get_yticklabels(which="both")
    return [text for text in figure.findobj(Text) if not text.get_text().isascii()]


def _serve(text: Text) -> set[str]:
    """Add fonts to a text's own, and return the letters that none has."""
    if not _lacking(text.get_text(), text.get_fontproperties()):
        return set()
    # Few scripts have italics: the default font has Arabic and Hebrew only upright.
    text.set_fontstyle("normal")
    missing = _lacking(text.get_text(), text.get_fontproperties())
    families = list(text.get_fontfamily())
    while missing:
        # The font with most of the letters, so that a word is not pieced together from several.
        served = {name: {c for c in missing if c in own} for name, own in _families().items()}
        family = max(served, key=lambda name: len(served[name]))
        if not served[family]:
            break
        families.append(family)
        missing -= served[family]
    text.set_fontfamily(list(dict.fromkeys(families)))
    return missing


def _lacking(text: str, properties: FontProperties) -> set[str]:
    """The visible letters of the text that none of these fonts has."""
    missing = {letter for letter in text if unicodedata.category(letter) not in ("Cc", "Cf")}
    for family in properties.get_family():
        single = properties.copy()
        single.set_family(family)
        font = font_manager.get_font(font_manager.findfont(single))
        missing = {letter for letter in missing if not font.get_char_index(ord(letter))}
    return missing


@cache
def _families() -> dict[str, str]:
    """The letters of each installed family, with sans-serif families first."""
    # Matplotlib lists the fonts once, and would miss those that were installed since.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, NotImplementedError):
            fontManager.addfont(path)
    families: dict[str, str] = {}
    for entry in sorted(fontManager.ttflist, key=_preference):
        # A font of last resort claims every letter, and draws a box for it.
        if entry.name not in families and "lastresort" not in entry.name.lower().replace(" ", ""):
            with suppress(OSError, RuntimeError):
                font = FT2Font(entry.fname, face_index=entry.index)
                families[entry.name] = "".join(map(chr, font.get_charmap()))
    return families


def _preference(font: FontEntry) -> tuple[bool, bool, bool, bool, str]:
    regular = font.weight in (400, "normal")
    return (
        not regular,
        font.style != "normal",
        "Sans" not in font.name,
        "Mono" in font.name,
        font.name,
    )


def _script(letter: str) -> str:
    first = unicodedata.name(letter, "unnamed").split()[0]
    return first if first == "CJK" else first.capitalize()
