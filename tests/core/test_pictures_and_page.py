"""Users' text stays text in notebook views, in figures, and in a real browser."""

import os
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

from wuglab import analysis, datasets, inference, models
from wuglab.analysis.intervals import correlation
from wuglab.analysis.style import to_png
from wuglab.datasets.drawing import arrange
from wuglab.models.morphology import SignatureGrammar

STEMS = ["<b>", "$x$", "$\\broken{$", "</script><script>alert", "a&amp;b", "null"]
WORDS = {
    datasets.Tree("N", [datasets.Tree("A", [stem]), suffix]): 1 + number * size
    for number, stem in enumerate(STEMS)
    for size, suffix in enumerate(["-ness", "<i>", "$y^$"])
}


@pytest.fixture(scope="module")
def fit():
    return inference.fit(models.FragmentGrammar(), datasets.Corpus(WORDS, "<u>words</u>.txt"))


def texts(figure):
    assert to_png(figure).startswith(b"\x89PNG")
    return [text for axes in figure.axes for text in axes.texts]


def test_trees_draw_themselves():
    for tree in WORDS:
        drawn = ElementTree.fromstring(tree._repr_svg_()).findall("{*}text")
        assert [element.text for element in drawn] == ["N", "A", *tree.leaves]


def test_symbols_of_one_level_never_overlap():
    tree = datasets.Tree.parse("(S (LongCategory a) (B (C b) averylongterminal (D c)) (Another d))")
    symbols, width = arrange([tree])
    for depth in range(4):
        edges = [
            s.x + side * len(s.text) / 2 for s in symbols if s.depth == depth for side in (-1, 1)
        ]
        assert edges == sorted(edges)
        assert 0 <= edges[0] <= edges[-1] <= width


def test_each_stored_piece_has_a_colour():
    figure = analysis.plot_tree(["(N (A (V) able) ity)", "(V read)"])
    colours = {text.get_text(): text.get_color() for text in texts(figure)}
    assert colours["N"] == colours["able"] == colours["ity"] != colours["V"] == colours["read"]


def test_pictures_of_a_fit(fit):
    word = list(WORDS)[8]
    figure = analysis.plot_analyses(fit, word)
    shares = [float(axes.get_title().rstrip("%")) for axes in figure.axes]
    assert sum(shares) == pytest.approx(100, abs=0.11)
    assert set(word.leaves) <= {text.get_text() for text in texts(figure)}
    assert len(analysis.plot_storage([fit], list(WORDS)[:3]).axes) == 3
    seated = sum(size for tree, size in fit.last_tables() if tree.label == "N")
    figure = analysis.plot_restaurant(fit, "N")
    assert texts(figure)
    assert seated == fit.corpus.n_tokens
    assert figure.axes[0].get_title().startswith(f"{seated} customers")


def test_notebook_views_escape_text(fit):
    for shown in (fit, fit.corpus, fit.grammar, analysis.summarize(fit)):
        view = shown._repr_html_()
        assert "&lt;i&gt;" in view
        assert not any(tag in view for tag in ("<i>", "<u>", "<script>"))
    assert "grow_prior" in fit.model._repr_html_()


@pytest.mark.filterwarnings("ignore::wuglab.analysis.fonts.FontWarning")
def test_the_report_in_a_browser(fit, tmp_path):
    browser_path = shutil.which("chromium") or shutil.which("google-chrome")
    if browser_path is None:
        assert not os.environ.get("CI"), "continuous integration must have a browser"
        pytest.skip("needs chromium or google-chrome on the PATH")
    sync_playwright = pytest.importorskip("playwright.sync_api").sync_playwright
    report = analysis.compare([fit, models.DOP1()])
    report.figures["tree"] = analysis.plot_tree(datasets.Tree("N", ["</svg><b>", "사랑", "كتاب"]))
    report.write(tmp_path / "out")
    alone = (tmp_path / "out" / "report.html").rename(tmp_path / "alone.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_path).new_page()
        problems, requests = [], []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(alone.as_uri())
        assert "<u>words</u>.txt" in page.inner_text("h1")
        assert fit.corpus.checksum in page.inner_text("dl")
        assert page.eval_on_selector("img", "image => image.naturalWidth") > 100
        assert page.locator("svg text").all_text_contents() == ["N", "</svg><b>", "사랑", "كتاب"]
        lexicon = page.locator("#lexicon-fragment-grammar")
        lexicon.locator("summary").click()
        for word in ("<b>", "$x$", "</script>", "a&amp;b"):
            lexicon.locator("input").fill(word)
            found = lexicon.locator("tbody td:first-child").all_inner_texts()
            assert found == [text for text in fit.lexicon()["fragment"] if word in text] != []
        assert page.locator("body b, body i, body u").count() == 0
        assert not problems
        assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]


def test_small_results_and_primitives_show_their_contents():
    corpus = datasets.Corpus({"(N (A <i>) ness)": 2, "(A <i>)": 1})
    memo, urn = models.pitman_yor(0.5, 1.0)(lambda word: word), models.Urn(["<i>"])
    memo("<i>"), urn()
    signatures = SignatureGrammar([(["<i>y"], ["", "ed"])], ["y → i / CyeC"])
    exact = inference.exact(models.FullListing(0.5, 1), corpus)
    contexts = datasets.ContextCounts({"dog": {"<i>": 2}})
    for shown in (memo, memo.restaurant("<i>"), urn, signatures, exact, contexts):
        view = shown._repr_html_()
        assert "&lt;i&gt;" in view
        assert "<i>" not in view
    assert "with chance 0.75" in memo.restaurant("<i>")._repr_html_()
    assert "y → i / CyeC" in signatures._repr_html_()
    evidence = inference.log_evidence(models.FullParsing(), corpus)
    assert f"{evidence.estimate:.3f}" in evidence._repr_html_()
    assert "mean plus 1.000" in replace(evidence, estimate=-1.0, runs=(-1.5, -2.5))._repr_html_()


def test_a_correlation_lies_in_its_interval():
    draws = pd.DataFrame([[1, 2, 3]] * 99 + [[3, 2, 1]])
    found = correlation(draws, pd.Series([1, 2, 3]), "spearman")
    assert found == pytest.approx({"r": 0.98, "low": 0.98, "high": 1})


def test_a_misspelt_option_is_refused_even_beside_fits(fit):
    with pytest.raises(datasets.InputError, match="no option 'drawz'"):
        analysis.compare([fit], drawz=5)
