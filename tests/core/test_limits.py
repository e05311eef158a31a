"""A stated limit holds exactly, and what is beyond it is refused before it fills the memory."""

import gzip
import tracemalloc

import pytest

from wuglab import datasets, inference, models
from wuglab.datasets import files


@pytest.mark.parametrize(("limit", "unit"), [("MAX_BYTES", "bytes"), ("MAX_LINES", "lines")])
def test_the_length_of_a_file(limit, unit, tmp_path, monkeypatch):
    monkeypatch.setattr(files, limit, 1000)
    (path := tmp_path / "text.txt").write_bytes(b"\r" * 1000)
    assert files.read_text(path) == "\n" * 1000
    path.write_bytes(b"\r" * 1001)
    with pytest.raises(datasets.InputError, match=f"limit of 1,000 {unit}"):
        files.read_text(path)


def test_a_file_is_not_unpacked_beyond_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10**5)
    (path := tmp_path / "text.gz").write_bytes(gzip.compress(b"a" * 10**6) * 100)
    tracemalloc.start()
    try:
        with pytest.raises(datasets.InputError, match="limit"):
            files.read_text(path)
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_another_encoding_is_named_with_its_line(tmp_path):
    (path := tmp_path / "text.txt").write_bytes("tea\r\ncafé\r\n".encode("cp1252"))
    with pytest.raises(datasets.InputError, match="line 2: this is not UTF-8"):
        files.read_text(path)


def test_no_word_of_a_long_line_is_cut():
    words = datasets.WordList.from_text("walking a " * 30_000)
    assert dict(words) == {"walking": 30_000, "a": 30_000}


def test_the_tokens_of_an_evidence():
    corpus = datasets.Corpus({"(A good)": 10**12})
    with pytest.raises(datasets.InputError, match="at most 20,000,000 tokens"):
        inference.log_evidence(models.FullListing(), corpus, "by_token")
