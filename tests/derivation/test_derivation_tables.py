"""`read_derivations`, on made-up tables."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from wuglab.cli.main import app
from wuglab.datasets import Corpus, InputError, read_trees
from wuglab.datasets.derivation import derive_corpus
from wuglab.datasets.derivation_tables.chance import spelling_probabilities
from wuglab.datasets.derivation_tables.reading import read_derivations

ROWS = [
    ("nación", "nacional", "N", "J", "al", "suffix"),
    ("nacional", "internacional", "J", "J", "inter", "prefix"),
    ("nacional", "nacionalidad", "J", "N", "idad", "suffix"),
    ("Claro", "claridad", "J", "N", "idad", "suffix"),
]
COUNTS = {"nación": 30, "internacional": 8, "nacionalidad": 2, "claridad": 1}
TREES = Corpus(
    {
        "(N nación)": 30,
        "(A inter (A (N nación) al))": 8,
        "(N (A (N nación) al) idad)": 2,
        "(N (A claro) idad)": 1,
    }
)


def tabs(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.fixture
def file(tmp_path):
    def write(text, name="table.tsv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def hyphenated(affix, side):
    return f"{affix}-" if side == "prefix" else f"-{affix}"


DERINET = [("nación", "N", ""), ("nacional", "A", "0"), ("internacional", "A", "1")]
DERINET += [("nacionalidad", "N", "1"), ("claro", "A", ""), ("claridad", "N", "4")]
LAYOUTS = {
    "MorphyNet": tabs(ROWS),
    "commas": tabs(ROWS[::-1]).replace("\t", ","),
    "UniMorph": tabs((b, w, f"{x}:{y}", hyphenated(a, s)) for b, w, x, y, a, s in ROWS),
    "header": "My table\nDerived;Base;Affix;Category;Base category\n"
    + "".join(f"{w};{b};{hyphenated(a, s)};{y};{x}\n" for b, w, x, y, a, s in ROWS),
    "DeriNet 1": tabs((str(n), w, w, c, p) for n, (w, c, p) in enumerate(DERINET)),
    "DeriNet 2": tabs(
        (f"0.{n}", f"{w}#{c}", w, c, "", "", p and f"0.{p}", p and "Type=Derivation", "", "{}")
        for n, (w, c, p) in enumerate(DERINET)
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_of_the_table(file, layout):
    assert read_derivations(file(LAYOUTS[layout]), COUNTS) == TREES


def conllu():
    tags = {"internacional": "ADJ"}
    return "".join(
        f"1\t{word}es\t{word}\t{tags.get(word, 'NOUN')}\t_\t_\t0\troot\t_\t_\n\n" * count
        for word, count in COUNTS.items()
    )


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{word} {count}\n" for word, count in COUNTS.items()),
        "Form,Lemma,Freq\n" + "".join(f"{w}es,{w},{n}\n" for w, n in COUNTS.items()),
        "word\tcount\tpos\n"
        + "".join(f"{w}\t{n}\tNOUN\n" for w, n in COUNTS.items())
        + "claridad\t4\tPROPN\n[TOTAL]\t45\t\n",
        " ".join(f"{word.title()}, y " * count for word, count in COUNTS.items()),
        conllu(),
    ],
    ids=["pairs", "lemmas", "tagged", "text", "CoNLL-U"],
)
def test_sources_of_frequencies(file, text):
    assert read_derivations(file(tabs(ROWS)), file(text, "counts.txt")) == TREES


def test_a_data_frame_and_picked_columns(file):
    frame = pd.DataFrame({"word": list(COUNTS), "freq": list(COUNTS.values())})
    assert read_derivations(file(tabs(ROWS)), frame) == TREES
    table = file(tabs((w, b, y, x, hyphenated(a, s)) for b, w, x, y, a, s in ROWS))
    counts = file("".join(f"7\t{n}\t{w}\n" for w, n in COUNTS.items()), "counts.txt")
    columns = "derived=1,base=2,derived_category=3,base_category=4,affix=5,word=3,count=2"
    assert read_derivations(table, counts, columns=columns) == TREES


def test_cycles_and_conflicts_are_counted_and_settled(file):
    more = [
        ("claridad", "claro", "N", "J", "o", "suffix"),
        ("nación", "nación", "N", "N", "ón", "suffix"),
        ("nacio", "nacionalidad", "N", "N", "nalidad", "suffix"),
        ROWS[0],
    ]
    corpus = read_derivations(file(tabs(ROWS + more)), COUNTS)
    assert corpus == TREES == read_derivations(file(tabs((ROWS + more)[::-1])), COUNTS)
    problems = corpus.tables["problems"].set_index("line")["problem"].to_dict()
    assert problems == {5: "cycle", 6: "cycle", 7: "conflict", 8: "repeated"}
    assert any(note.startswith("Cycles") and ": 2 " in note for note in corpus.notes)


def test_a_table_with_no_categories_takes_the_tags(file):
    table = file("base,derived\nclaro,claridad\nraro,raridad\n")
    counts = {("claro", "ADJ"): 5, ("claridad", "NOUN"): 2, ("raridad", "NOUN"): 1}
    assert read_derivations(table, counts).texts[1:] == ("(N (A claro) idad)", "(N (A raro) idad)")


def test_a_verb_spelled_like_a_derived_noun_is_another_word(file):
    table = file(tabs([("milite", "militar", "N", "J", "ar", "suffix")]))
    counts = {("militar", "ADJ"): 9, ("militar", "NOUN"): 1, ("militar", "VERB"): 3}
    assert read_derivations(table, counts) == Corpus({"(A (N milite) ar)": 10, "(V militar)": 3})


@pytest.fixture(scope="module")
def language(tmp_path_factory):
    """Adjectives in -o, whose derivatives lose that vowel; the table lists the first 80."""
    rng = np.random.default_rng(0)
    syllables = [c + v for c in "bdfglmnprstv" for v in "aeiu"]
    stems = sorted({"".join(rng.choice(syllables, 3)) + "r" for _ in range(400)})
    stems = rng.permutation(stems).tolist()
    rows, counts = [], {}
    for at, stem in enumerate(stems[:120]):
        base, negative = f"{stem}o", "im" if stem[0] in "bp" else "in"
        derived = [(f"{stem}idad", "N", "dad" if at % 8 == 0 else "idad", "suffix")]
        derived += [
            (negative + base, "J", negative, "prefix"),
            (f"{stem}amente", "R", "mente", "suffix"),
        ]
        counts[base, "ADJ"] = 50
        for word, category, affix, side in derived:
            counts[word, category] = 5 if at < 80 else 1
            rows += [(base, word, "J", category, affix, side)] * (at < 80)
    counts |= {(f"{stem}idad", "N"): 1 for stem in stems[120:160]}
    (table := tmp_path_factory.mktemp("language") / "table.tsv").write_text(tabs(rows))
    return table, counts, stems


def test_unlisted_words_are_parsed_where_they_have_a_base(language):
    table, counts, stems = language
    corpus = read_derivations(table, counts)
    assert all(corpus[f"(N (A {stem}o) idad)"] == 1 for stem in stems[80:120])
    assert all(corpus[f"(Adv (A {stem}o) mente)"] == 1 for stem in stems[80:120])
    assert all(corpus[f"(N {stem}idad)"] == 1 for stem in stems[120:160])
    assert corpus.tables["coverage"].loc["1", "new"] >= 110
    assert read_derivations(table, counts, min_confidence=1).tables["coverage"]["new"].sum() == 0


def test_a_slip_for_a_common_word_is_less_sure(language):
    table, counts, stems = language
    word = f"{stems[100]}idad"

    def confidence(counts):
        parses = read_derivations(table, counts, min_confidence=0).tables["parses"]
        return parses.set_index("word").loc[word, "confidence"]

    assert confidence(counts | {(f"{word[:2]}x{word[2:]}", "N"): 10**5}) < confidence(counts) - 0.02


def test_allomorphs_share_a_name_unless_the_list_parts_them(language):
    table, counts, _ = language
    names = read_derivations(table, counts).tables["affixes"].set_index("affix")["name"].to_dict()
    expected = {"-idad": "-idad", "-dad": "-idad", "in-": "in-", "im-": "in-", "-mente": "-mente"}
    assert names == expected
    own = read_derivations(table, counts, affixes=["in-", "im-"]).tables["affixes"]
    assert set(own["name"]) == {"in-", "im-"}


def test_cut_words_serve_as_a_table(language, file):
    _, counts, stems = language
    rows = [f"{stem}o,{stem}o\n{stem}amente,{stem}o-mente\n" for stem in stems[:80]]
    corpus = read_derivations(file("word,segmentation\n" + "".join(rows)), counts)
    by_affix = corpus.tables["affixes"].set_index("affix")["types"].to_dict()
    assert by_affix == {"-mente": 120}
    assert len(corpus.grammar.affixes) == 1


def test_the_command_writes_parses_that_are_corrected_and_read_back(file, tmp_path):
    counts = file("".join(f"{w} {n}\n" for w, n in (COUNTS | {"xyz": 1}).items()), "counts.txt")
    arguments = ["trees", file(tabs(ROWS)), "--frequencies", counts, "--out", tmp_path / "out"]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    parses = tmp_path / "out" / "parses.csv"
    assert read_trees(parses) == TREES
    text = parses.read_text("utf-8").replace("xyz,,1,", "xyz,,1,(N xyz)")
    assert read_trees(file(text, "mended.csv")) == Corpus({**TREES, "(N xyz)": 1})


@pytest.mark.parametrize(("scale", "reason"), [(2, "cut off"), (0.3, "rates")])
def test_lists_without_hapaxes_are_marked(language, file, scale, reason):
    table, counts, _ = language
    scaled = {word: round(count * scale, 2) for word, count in counts.items()}
    corpus = read_derivations(table, scaled)
    assert reason in corpus.no_hapaxes
    assert reason in read_trees(file(corpus.tables["parses"].to_csv(index=False))).no_hapaxes
    with pytest.warns(UserWarning, match="left out"):
        english = {word: count for (word, _), count in scaled.items()} | {"kindness": 2}
        assert reason in derive_corpus(english).no_hapaxes


@pytest.mark.parametrize(
    ("table", "counts", "message"),
    [
        ("one two three\n", COUNTS, "not a table of derivations"),
        ("(N (A kind) ness)\n", COUNTS, "Bracketed trees"),
        (tabs([*ROWS, ("claro", "clarísimo")]), COUNTS, "line 5.*MorphyNet's format"),
        (tabs(ROWS), {"kindness": 3}, "of one language"),
        (tabs(ROWS), {("claridad", "Substantiv"): 3}, "recode them"),
        (tabs(ROWS), {"claridad": "many"}, "'many' is not a positive whole number"),
        (tabs(ROWS), {}, "holds no words"),
        ("0\ta\ta\tN\t\n0\tab\tab\tN\t0\n", COUNTS, "line 2: the id 0 is given twice"),
        (
            tabs((f"w{n}", f"w{n + 1}", "N", "N", "a", "suffix") for n in range(150))
            + "w150\ttop\tN\tN\ta\tsuffix\n",
            {"top": 1},
            "limit of 100",
        ),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_bad_input(file, table, counts, message):
    with pytest.raises(InputError, match=message):
        read_derivations(file(table), counts)


def test_a_word_does_not_train_its_own_spelling():
    common, alone = spelling_probabilities(["tabata", "tabatas", "tabatan", "xiqwyz"])[[0, 3]]
    assert alone < 1e-6 < 1e-3 < common
