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
