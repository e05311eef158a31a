"""Commands say which columns they used, and the options that their messages advise work."""

import pytest
from advice import flags

STEMS = [start + end for start in ("ku", "to", "me", "pi") for end in ("tit", "not", "muk")]
COMPLEXITY = ["--sample-size", 12, "--workers", 1]


def follow(wuglab, *command):
    """The output of a command that is refused, and then run again with its first advice."""
    status, _, message = wuglab(*command)
    assert status == 2
    status, output, progress = wuglab(*command, *flags(message)[0])
    assert status == 0, progress
    return output + progress


def test_morphology(wuglab, tmp_path):
    rows = [f"{stem}{end}\t{3 + len(end)}\t1" for stem in STEMS for end in ("", "s", "ed")]
    (tmp_path / "list.tsv").write_text("\n".join(["Word\tSeen\tFilms", *rows]))
    (tmp_path / "gold.csv").write_text('"form","stem","suffix"\n"kutit","kutit",NA\n')
    output = follow(wuglab, "morphology", tmp_path / "list.tsv", "--gold", tmp_path / "gold.csv")
    assert "36 types and 144 tokens" in output
    assert "Columns used in list.tsv: 'Word', 'Seen' as count; not used: 'Films'." in output
    assert "Columns used in gold.csv: 'form' as word, 'stem', 'suffix'." in output


@pytest.mark.parametrize(
    ("header", "row", "said"),
    [
        ("lexeme,Genus,sg,pl", "{0},{1},{0},{0}s", "'sg' + 'pl' as cells; not used: 'Genus'"),
        ("lemma,number of it,shape", "{0},sg,{0}\n{0},pl,{0}s", "'number of it' as cell"),
    ],
)
def test_complexity(wuglab, tmp_path, header, row, said):
    rows = [row.format(stem, "mf"[at % 2]) for at, stem in enumerate(STEMS)]
    (tmp_path / "nouns.csv").write_text("\n".join([header, *rows]))
    out = tmp_path / "out"
    output = follow(wuglab, "complexity", tmp_path / "nouns.csv", *COMPLEXITY, "--out", out)
    assert said in output
    assert (out / "accuracy.csv").read_text().endswith("nouns,all,1.0\n")


def test_complexity_names_unimorphs_layout_and_the_features(wuglab, tmp_path):
    rows = [f"{stem}\t{stem}\tN;SG\n{stem}\t{stem}s\tN;PL\n" for stem in STEMS]
    (tmp_path / "xyz.tsv").write_text("".join(rows))
    (tmp_path / "f.csv").write_text("segment,voice\nk,0\nm,1\n")
    _, output, _ = wuglab(
        "complexity", tmp_path / "xyz.tsv", *COMPLEXITY, "--features", tmp_path / "f.csv"
    )
    assert "Read as UniMorph rows of lemma, form and tags: xyz." in output
    assert "Columns used in f.csv: 'segment', 'voice' as features." in output


def test_fit(wuglab, tmp_path):
    (tmp_path / "t.tsv").write_text("1\t(N (A good) ness)\n2\t(A good)\n3\t(A kind)\n")
    output = follow(wuglab, "fit", tmp_path / "t.tsv", "--model", "dop1")
    assert "6 tokens" in output and "column 2 as tree, column 1 as count" in output


TABLE = "base,derived,affix\nkind,kindness,-ness\ngood,goodness,-ness\nwarm,warmth,-th\n"
LISTS = [
    "Word,Seen,Films\nkindness,3,1\ngoodness,1,1\nwarmth,7,2\n",
    "3 kindness nn1 2\n1 goodness nn1 1\n7 warmth nn1 5\n",
]


def follow_all(wuglab, *command):
    """The output under each piece of advice that a refusal gives."""
    status, _, message = wuglab(*command)
    assert status == 2 and flags(message)
    runs = [wuglab(*command, *advice) for advice in flags(message)]
    assert not any(status for status, *_ in runs), runs
    return [output + progress for _, output, progress in runs]


@pytest.mark.parametrize("text", LISTS)
@pytest.mark.parametrize(
    "line", ["productivity --model zm --word-lists", "trees table.csv --frequencies"]
)
def test_all_advice_on_a_list_of_words_works(wuglab, tmp_path, monkeypatch, line, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(TABLE)
    (tmp_path / "list.txt").write_text(text)
    outputs = follow_all(wuglab, *line.split(), "list.txt")
    assert sum("as count" in output and "11 tokens" in output for output in outputs) == 1


def test_a_table_and_its_list_both_name_their_columns(wuglab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE.replace("base,derived", "Basis,Ableitung"))
    (tmp_path / "list.txt").write_text(LISTS[0])
    line = ["trees", "t.csv", "--frequencies", "list.txt", "--columns"]
    assert "add the table's" in wuglab(*line, "base=1,derived=2,affix=3")[2]
    output = wuglab(*line, "word=Word,count=Seen,base=1,derived=2,affix=3")[1]
    assert "in t.csv: 'Basis' as base, 'Ableitung' as derived, 'affix'." in output
    assert "in list.txt: 'Word', 'Seen' as count" in output


def test_spaced_lists_of_one_affix(wuglab, tmp_path):
    (tmp_path / "th.csv").write_text("word,count\nw o r m th,3\nt r u th,1\n")
    output = follow(wuglab, "productivity", tmp_path / "th.csv", "--word-lists", "--model", "zm")
    assert "2 types and 4 tokens" in output


def test_lengths_are_not_advised_as_counts(wuglab, tmp_path):
    (path := tmp_path / "list.tsv").write_text("ortho\tletters\tfreqfilms\nva\t2\t40\nira\t3\t9\n")
    assert flags(wuglab("morphology", path)[2])[0] == ["--columns", "word=ortho,count=freqfilms"]
    path.write_text(path.read_text().replace("40", "40.5"))
    message = wuglab("morphology", path)[2]
    assert "'freqfilms' holds rates" in message and "count=" not in message


@pytest.mark.parametrize(
    "line",
    [
        "trees",
        "productivity --model zm",
        *(f"{name} --model full-parsing" for name in ("fit", "compare", "derivation")),
        "evaluate --model full-parsing --measure held-out",
        "novelty --model full-parsing --sample-size 150 --workers 1",
    ],
)
def test_the_columns_are_said_once(wuglab, tmp_path, line):
    rows = [f"(N (A a{n}) {end}),{1 + 40 // (n + 1)}" for n in range(60) for end in ("ness", "th")]
    (tmp_path / "t.csv").write_text("\n".join(["Parse,Freq", *rows]))
    status, output, progress = wuglab(*line.split(), tmp_path / "t.csv")
    assert (status, (output + progress).count("Columns used in t.csv")) == (0, 1)
