"""Faults that every reader of tables must treat alike."""

import pytest

from wuglab import datasets
from wuglab.datasets.derivation.frequency_lists import parse_frequencies
from wuglab.datasets.paradigms import read_features
from wuglab.datasets.speech.tags import read_tag_table


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_tag_table, "tag,category\nn,noun\n"),
        (read_features, "segment,voice\np,0\nb,1\n"),
        (datasets.read_trees, "tree,count\n(A good),3\n"),
        (datasets.read_words, "word\tcount\nwalk\t3\n"),
    ],
)
def test_a_markdown_fence_is_no_row(read, text, tmp_path):
    (clean := tmp_path / "clean.csv").write_text(text)
    (fenced := tmp_path / "fenced.csv").write_text(f"```csv\n{text}```\n")
    assert read(fenced) == read(clean)


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_features, "segment,voice\n,+/-\np,0\n", "line 2: this row names no segment"),
        (read_features, "segment,voice\np,0\np,1\n", "line 3: 'p' is listed twice"),
        (parse_frequencies, "word,count,pos\ndog,3,名詞\n", "line 2: '名詞' is not a Universal"),
        (parse_frequencies, "word,count\n,3\n", "line 2: has a count but no word"),
        (parse_frequencies, "word,count\n", "holds no words"),
        (datasets.read_paradigms, "go\tgo\tV;PRS\ngo\t\twent\tV;PST\n", "line 2: the tags are in"),
    ],
)
def test_a_row_that_would_be_misread_is_refused(read, text, message, tmp_path):
    (path := tmp_path / "table.txt").write_text(text, encoding="utf-8")
    with pytest.raises(datasets.InputError, match=message):
        read(path)
