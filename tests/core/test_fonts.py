"""Figures use the fonts that the machine has, and say once if none serves."""

import warnings
from xml.etree import ElementTree

import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from wuglab import analysis, datasets
from wuglab.analysis import fonts
from wuglab.analysis.formats import plain_text
from wuglab.analysis.style import new_figure, to_png
from wuglab.datasets.drawing import arrange

pytestmark = pytest.mark.filterwarnings("error")
WORDS = {"Hangul": "사랑", "CJK": "孩子", "Devanagari": "लड़का"}


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    """A machine with only the default font, and a function that installs one for some letters."""
    manager = font_manager.fontManager
    monkeypatch.setattr(manager, "ttflist", [f for f in manager.ttflist if "mpl-data" in f.fname])
    monkeypatch.setattr(
        font_manager, "findSystemFonts", lambda: [*map(str, tmp_path.glob("*.ttf"))]
    )
    monkeypatch.setattr(fonts, "_told", set())

    def install(family, letters):
        pen = TTGlyphPen(None)
        pen.moveTo((100, 0)), pen.lineTo((500, 700)), pen.lineTo((900, 0)), pen.closePath()
        glyphs = dict.fromkeys([".notdef", "triangle"], pen.glyph())
        font = FontBuilder(1000)
        font.setupGlyphOrder(list(glyphs))
        font.setupCharacterMap(dict.fromkeys(map(ord, letters), "triangle"))
        font.setupGlyf(glyphs)
        font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 100)))
        font.setupHorizontalHeader(ascent=800, descent=-200)
        font.setupNameTable({"familyName": family, "styleName": "Regular"})
        font.setupOS2(), font.setupPost()
        font.save(tmp_path / f"{family}.ttf")
        fonts._families.cache_clear()

    fonts._families.cache_clear()
    yield install
    fonts._families.cache_clear()
    manager._findfont_cached.cache_clear()


def require_no_boxes(figure):
    """Matplotlib itself warns of each letter that it cannot draw."""
    to_png(figure)
    figure.draw_without_rendering()


@pytest.mark.parametrize("word", ["كتاب", "ספר", "ɡʊd", "книга"])
def test_the_default_font_serves_where_it_can(word):
    require_no_boxes(analysis.plot_tree(f"(N {word})"))


def test_a_newly_installed_font_serves_every_kind_of_text(installed):
    for script, word in WORDS.items():
        installed(f"Test {script}", word)
    require_no_boxes(analysis.plot_tree(f"(N {' '.join(WORDS.values())})"))
    with new_figure() as (figure, ((axes,),)):
        axes.barh(list(WORDS.values()), [1, 2, 3], label="사랑 and 孩子")
        axes.set_title("孩子")
        figure.legend()
    require_no_boxes(figure)


def test_where_no_font_serves_that_is_said_once(tmp_path):
    figures = {script: analysis.plot_tree(f"(N {word})") for script, word in WORDS.items()}
    with warnings.catch_warnings(record=True, action="always") as caught:
        analysis.Report("", figures=figures).write(tmp_path / "out")
        figures["CJK"].savefig(tmp_path / "tree.pdf")
    assert len(caught) == 1
    assert "some CJK, Devanagari, Hangul letters" in str(caught[0].message)


def test_the_page_has_trees_and_other_scripts_as_text(tmp_path):
    with new_figure() as (bars, ((axes,),)):
        axes.barh(["孩子"], [1])
    tree = analysis.plot_tree(datasets.Tree("N", ["<b>", "$x$"]))
    with pytest.warns(fonts.FontWarning):
        analysis.Report("", figures={"tree": tree, "bars": bars}).write(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    drawn = [
        ElementTree.fromstring(part.split("</figure>")[0]) for part in page.split("<figure>")[1:]
    ]
    words = [[text.text for text in svg.findall(".//{*}text")] for svg in drawn]
    assert words[0] == ["N", "<b>", "$x$"]
    assert "孩子" in words[1]
    assert "孩子" in bars._repr_svg_()


def test_wide_letters_get_room():
    assert (
        arrange([datasets.Tree("N", ["孩子们"])])[1] == arrange([datasets.Tree("N", ["sixsix"])])[1]
    )
    table = pd.DataFrame({"word": ["孩子", "ɛ̃", "abcde"], "n": [1, 2, 3]})
    assert plain_text(table).splitlines()[1:] == ["孩子   1", "ɛ̃      2", "abcde  3"]
