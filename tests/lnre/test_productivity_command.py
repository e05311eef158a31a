import gzip

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from wuglab import analysis
from wuglab.cli.main import app
from wuglab.datasets import Corpus, InputError, read_spectra

SPECTRUM = {1: 2, 3: 1}


def written(folder, name, text):
    (folder / name).write_bytes(gzip.compress(text.encode()) if ".gz" in name else text.encode())
    return folder / name


def run(*arguments):
    return CliRunner().invoke(app, ["productivity", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def corpus():
    rng, words = np.random.default_rng(0), {"(A good)": 1, "(N (A warm) th)": 3}
    for shape, slope in {
        "(N (A a{}) ness)": 1.1,
        "(N (A a{}) ity)": 1.7,
        "(A un (A a{}))": 1.4,
    }.items():
        weights = (np.arange(2000) + 3.0) ** -slope
        counts = rng.multinomial(1500, weights / weights.sum())
        words |= {shape.format(n): count for n, count in enumerate(counts) if count}
    return Corpus(words)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bar.spc", "m\tVm\n1\t2\n2\t0\n3\t1\n"),
        ("bar.spc.gz", "VVm\tVm\tm\n0.5\t1\t3\n0.5\t2\t1\n"),
        ("bar.csv", "\ufeffMy spectrum\r\n\r\nM;VM\r\n1;2\r\n3;1.0\r\n"),
        ("bar.tfl", 'k\tf\ttype\n1\t3\tNA\n2\t1\t"\n3\t1\tf\n4\t0\tunseen\n'),
        ("bar.tfl", "f\n3\n1\n1\n"),
        ("bar.txt", "type,f\nlesbar,3\nessbar,1\nhörbar,1\n"),
        ("all.csv", "affix,m,Vm\nbar,1,2\nbar,3,1\nsam,1,1\n"),
        ("all.csv", "Suffix,Word,Freq\nbar,a,2\nbar,b,1\nbar,a,1\nbar,c,1\nsam,a,1\n,d,1\n"),
        ("all.tsv", "affix\tword\nbar\ta\nbar\ta\nbar\tb\nbar\ta\nbar\tc\n"),
    ],
)
def test_every_layout_gives_the_spectrum(tmp_path, name, text):
    assert read_spectra(written(tmp_path, name, text))["bar"] == SPECTRUM


def test_only_one_table_says_what_the_whole_corpus_is(tmp_path):
    table = written(tmp_path, "all.csv", "affix,word,count\nbar,a,1\nbar,b,3\n,c,1\nsam,d,1\n")
    assert analysis.growth_curves(read_spectra(table), 4)["P_star"].iloc[0] == pytest.approx(1 / 3)
    apart = read_spectra([table, written(tmp_path, "ig.spc", "m\tVm\n1\t2\n")])
    assert sorted(apart) == ["bar", "ig", "sam"]
    assert analysis.growth_curves(apart, 1)["P_star"].isna().all()
    with pytest.raises(InputError, match="two files hold the affix 'bar'"):
        read_spectra([table, table])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.spc", "m\tVm\n1\t55.61\n", "line 2.*expected values.*raw counts"),
        ("a.tfl", "k\tf\n1\t3\n2\t0.25\n", "line 3.*Rates"),
        ("a.tfl", "k\tf\n1\t-3\n", "line 2.*not a positive whole number"),
        ("a.spc", "m\tVm\n1\t5\n1\t4\n", "line 3.*second row"),
        ("a.spc", "m\tVm\n0\t5\n1\t4\n", "line 2.*unseen"),
        ("a.spc", "m\tVm\n", "no word"),
        ("a.spc", "1\t5\n2\t4\n", "no header"),
        ("a.csv", "affix,word,count\nbar,,2\n", "line 2.*no word"),
        ("a.csv", "affix,word\nbar,a\nBAR,b\n", "nearly the same"),
        ("a.csv", "affix,word,Anzahl\nbar,a,2\nbar,b,1\n", "name it count"),
    ],
)
def test_bad_files_are_refused(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read_spectra(written(tmp_path, name, text))


def test_a_list_that_was_cut_off_is_refused(tmp_path, corpus):
    cut = corpus.with_counts(corpus.counts * (corpus.counts > 1))
    spc = written(tmp_path, "a.spc", "m\tVm\n5\t60\n6\t40\n")
    for attempt in (
        lambda: analysis.baayen(cut, tokens=100),
        lambda: analysis.compare_productivity(corpus, against=cut),
        lambda: run(spc),
    ):
        with pytest.raises(InputError, match=r"cut off"):
            attempt()


def test_the_command_reports_on_a_corpus(tmp_path, corpus):
    corpus.save(tmp_path / "words.csv")
    printed = run(tmp_path / "words.csv", "--out", tmp_path / "out").stdout
    assert "At 1,500 tokens" in printed
    assert "Too small to be taken to 1,500 tokens: th:A>N." in printed
    observed = pd.read_csv(tmp_path / "out" / "observed.csv", index_col=0)
    counted = analysis.baayen(corpus)
    assert observed.loc[counted.index, counted.columns].to_numpy() == pytest.approx(
        counted.to_numpy()
    )
    fits = pd.read_csv(tmp_path / "out" / "extrapolation.csv")
    assert len(fits) == 3 * 4 and set(fits["tokens"]) == {3000} and fits["converged"].all()
    assert {path.stem for path in (tmp_path / "out").glob("*.png")} == {
        "growth",
        "common_size",
        "models",
    }


def test_the_command_compares_two_affixes_or_two_corpora(tmp_path, corpus):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    corpus.save(first), corpus.split(2000)[0].save(second)
    printed = run(first, "--affix", "-ity", "--affix", "un-", "--model", "zm").stdout
    assert "ity:A>N vs un-:A>A" in printed and "ness:" not in printed
    printed = run(first, "--against", second, "--model", "zm").stdout
    assert "The first corpus less the second" in printed and "P is higher" not in printed
    with pytest.raises(InputError, match="no affix 'hood'; it has ness:A>N"):
        run(first, "--affix", "hood")


def test_the_command_takes_plain_lists_of_words(tmp_path):
    ness = written(tmp_path, "ness.txt", "kindness\nKindness\noddness\n")
    th = written(tmp_path, "th.csv", "word,count\nwarmth,9\ntruth,1\n")
    printed = run(ness, th, "--word-lists").stdout
    assert "ness vs th" in printed and "P* is not given" in printed


@pytest.mark.parametrize(("types", "refused"), [(12, False), (99, False), (100, True)])
def test_one_rule_says_what_is_cut_off(wuglab, tmp_path, types, refused):
    trees = "".join(f"(N (A a{n}) ness),{2 + n % 5}\n" for n in range(types))
    files = [written(tmp_path, "t.csv", f"tree,count\n{trees}")]
    files.append(written(tmp_path, "a.spc", f"m\tVm\n2\t{types - 3}\n5\t3\n"))
    for path in files:
        status, printed, error = wuglab("productivity", path, "--model", "zm")
        assert (status, "none of the 100 entries" in error) == (2 * refused, refused)
        assert ("No word occurs once" in printed) != refused


def test_a_column_type_with_labels_does_not_merge_words(tmp_path):
    rows = "ness,regular,1\nness,regular,3\n"
    with pytest.raises(InputError, match=r"line 3.*words or labels"):
        read_spectra(written(tmp_path, "a.csv", f"affix,type,count\n{rows}"))
    spectra = read_spectra(written(tmp_path, "a.csv", f"Suffix,class,count\n{rows}"))
    assert spectra["ness"] == {1: 1, 3: 1}
    assert "'count', 'Suffix' as affix; not used: 'class'" in spectra.notes[1]


@pytest.fixture
def derivations(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = [("kind", "ness"), ("good", "ness"), ("warm", "th")]
    written(tmp_path, "t.tsv", "".join(f"{b}\t{b}{a}\tJ\tN\t{a}\tsuffix\n" for b, a in steps))
    written(tmp_path, "a.csv", "word,count\nkindness,1\ngoodness,1\nwarmth,6\n")
    written(tmp_path, "b.csv", "word,count\nkindness,1\ngoodness,7\nwarmth,1\n")
    written(tmp_path, "b.txt", "(N (A kind) ness)\n(N (A warm) th)\n" + "(N (A good) ness)\n" * 7)
    return ["productivity", "t.tsv", "--frequencies", "a.csv", "--min-confidence", 1]


@pytest.mark.parametrize(
    ("second", "name"),
    [
        ("--against-counts b.csv", "t.tsv with a.csv, against t.tsv with b.csv"),
        ("--against t.tsv --against-counts b.csv", "against t.tsv with b.csv"),
        ("--against b.txt", "t.tsv, against b.txt"),
    ],
)
def test_a_table_of_derivations_against_another_corpus(
    wuglab, derivations, monkeypatch, second, name
):
    compared = []

    def compare(first, affixes, against, **options):
        compared.extend([first["ness:A>N"], against["ness:A>N"]])
        return analysis.compare_productivity(first, affixes, against=against, **options)

    monkeypatch.setattr("wuglab.analysis.lnre.report.compare_productivity", compare)
    status, printed, _ = wuglab(*derivations, *second.split(), "--model", "zm")
    assert (status, compared) == (0, [{1: 2}, {1: 1, 7: 1}])
    assert name in printed
    assert printed.count("Read 3 steps") == printed.count("Columns used in a.csv") == 1


def test_what_a_table_of_derivations_lacks_is_named(wuglab, derivations):
    assert "needs --frequencies" in wuglab(*derivations[:2])[2]
    for second in ("b.csv", "t.tsv"):
        assert "--against-counts" in wuglab(*derivations, "--against", second)[2]
