"""english-derivation-large, on a small file in TUBELEX's layout."""

import hashlib
import lzma

import pytest

from wuglab import datasets
from wuglab.datasets import download
from wuglab.datasets.named import english_derivation_large as large

NAME = "english-derivation-large"
TEXT = (
    'word\tcount\tvideos\tpos\n"\t70\t1\tPUNCT\ndog\t60\t1\tNOUN\nthe\t50\t1\tDET\n'
    "null\t30\t1\tADJ\nbaker\t20\t1\tPROPN\nkindness\t9\t1\tNOUN\ngoogleable\t1\t1\tADJ\n"
    "[TOTAL]\t240\t1\t\n"
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    data = lzma.compress(TEXT.encode())
    (tmp_path / "tubelex-en.tsv.xz").write_bytes(data)
    monkeypatch.setattr(large, "SHA256", hashlib.sha256(data).hexdigest())
    monkeypatch.setattr(download, "fetch", lambda *_: pytest.fail("tried to download"))
    monkeypatch.delenv("WUGLAB_DATA", raising=False)
    return tmp_path


def test_keeps_content_words_and_hapaxes(folder):
    assert dict(datasets.load(NAME, folder=folder).to_frame().values) == {
        "(N dog)": 60,
        "(A null)": 30,
        "(N (A kind) ness)": 9,
        "(A (V google) able)": 1,
    }


def test_environment_names_the_folder(folder, monkeypatch):
    monkeypatch.setenv("WUGLAB_DATA", str(folder))
    assert datasets.load(NAME).n_tokens == 100


def test_downloads_the_pinned_file_by_default(folder, monkeypatch):
    files = {(large.URL, large.SHA256): folder / "tubelex-en.tsv.xz"}
    monkeypatch.setattr(download, "fetch", lambda *pin: files[pin])
    assert datasets.load(NAME).n_tokens == 100


def test_thinning_is_seeded(folder):
    samples = [datasets.load(NAME, folder=folder, tokens=40, seed=s) for s in (0, 0, 1, 2)]
    assert {sample.n_tokens for sample in samples} == {40}
    assert samples[0] == samples[1]
    assert len(set(samples)) > 1
    assert datasets.load(NAME, folder=folder, tokens=100).n_tokens == 100
    assert len(datasets.load(NAME, folder=folder, types=2)) == 2


@pytest.mark.parametrize(
    "options", [{"tokens": 0}, {"tokens": 2.5}, {"tokens": 101}, {"types": 5}, {"seed": -1}]
)
def test_settings_out_of_range(folder, options):
    with pytest.raises(datasets.InputError):
        datasets.load(NAME, folder=folder, **options)


def test_missing_or_damaged_file(folder):
    with pytest.raises(datasets.InputError, match="holds no file"):
        datasets.load(NAME, folder=folder / "elsewhere")
    (folder / "tubelex-en.tsv.xz").write_bytes(b"cut short")
    with pytest.raises(datasets.InputError, match="damaged"):
        datasets.load(NAME, folder=folder)
