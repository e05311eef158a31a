"""The fit file gives back what it was given, and refuses what it should."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays

from wuglab.inference import storage

KINDS = arrays.integer_dtypes() | arrays.floating_dtypes() | arrays.boolean_dtypes()


@given(arrays.arrays(KINDS, arrays.array_shapes(min_dims=0, min_side=0)))
def test_an_array_comes_back_whole(tmp_path_factory, values):
    path, header = tmp_path_factory.getbasetemp() / "array.nc", {"word": "a\nü"}
    storage.write(path, storage.Contents(header, {"own": values, "turned": values.T}))
    found = storage.read(path)
    assert found.header == header
    np.testing.assert_array_equal(found.arrays["own"], values, strict=True)
    np.testing.assert_array_equal(found.arrays["turned"], values.T, strict=True)
    assert found.arrays["own"].flags.writeable


def test_a_small_file_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    storage.write(path := tmp_path / "big.nc", storage.Contents({}, {"own": np.zeros(10**6, int)}))
    monkeypatch.setattr(storage, "MAX_BYTES", 10**6)
    assert path.stat().st_size < 10**5
    with pytest.raises(ValueError, match="unpacks to more than"):
        storage.read(path)


FULL_DISK = """
import resource, sys, numpy, xarray
from wuglab.inference import storage
draws = xarray.Dataset({"x": ("draw", numpy.arange(10.0**4))})
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
try:
    storage.write(sys.argv[1], storage.Contents({}, groups={"posterior": draws}))
except ValueError as error:
    print(error)
"""


def test_a_full_disk_is_one_error_and_keeps_the_old_file(tmp_path):
    pytest.importorskip("resource")
    (path := tmp_path / "fit.nc").write_text("old")
    done = subprocess.run([sys.executable, "-c", FULL_DISK, path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"{path}: cannot be written: File too large\n"
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
