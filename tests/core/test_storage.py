"""The fit file gives back what it was given, and refuses what it should."""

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
