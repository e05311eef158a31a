"""The builder, on a dictionary of a few words in WordNet's format."""

from wuglab.datasets import read_trees
from wuglab.datasets.builders.english_derivation import build

DATA = {
    "noun": [
        "00000001 18 n 01 teacher 0 001 + 00000001 v 0101 | a tutor",
        "00000002 06 n 01 sander 0 000 | a fish",
        "00000003 15 n 01 Reader 0 000 | a surname",
    ],
    "verb": [
        "00000001 32 v 01 teach 0 001 + 00000001 n 0101 | impart skills",
        "00000002 35 v 01 sand 0 000 | rub smooth",
        "00000003 35 v 01 read 0 000 | look at writing",
    ],
    "adj": ['00000001 00 a 01 kind(a) 0 000 | gentle; "a kind word"'],
    "adv": [],
}
TEXT = "The_DT teachers_NNS taught_VBD a_DT teacher_NN sander_NN reader_NN kindness_NN ._."


def test_build_splits_only_what_meaning_supports(tmp_path):
    wordnet, masc = tmp_path / "corpora/wordnet", tmp_path / "corpora/masc_tagged/written"
    wordnet.mkdir(parents=True)
    masc.mkdir(parents=True)
    (masc / "text.txt").write_text(TEXT)
    (wordnet / "LICENSE").write_text("A notice")
    senses = []
    for code, (name, lines) in enumerate(DATA.items(), start=1):
        (wordnet / f"data.{name}").write_text("\n".join(["  1 A header", *lines]))
        (wordnet / f"{name}.exc").write_text("taught teach\n" if name == "verb" else "")
        for fields in map(str.split, lines):
            word = fields[4].lower().removesuffix("(a)")
            senses.append(f"{word}%{code}:00:00:: {fields[0]} 1 3")
    (wordnet / "index.sense").write_text("\n".join(senses))

    build(tmp_path, tmp_path / "out")

    corpus = read_trees(tmp_path / "out/english-derivation.tsv.xz")
    assert dict(corpus.to_frame().values) == {
        "(N (V teach) er)": 2,
        "(V teach)": 1,
        "(N sander)": 1,
        "(N (A kind) ness)": 1,
    }
