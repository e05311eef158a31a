"""The fit file: versioned netCDF with numbers and text, and no code.

The groups that ArviZ reads are plain netCDF. All else is one gzip stream in the group `wuglab`: a
line of JSON, then the bytes of each array that it lists. A netCDF variable for each of a fit's
hundreds of arrays would take five times as long to write. The file ends with the SHA-256 of all
before it, past the end that HDF5 records, where other readers do not look.
"""

from __future__ import annotations

import hashlib
import io
import json
import math
import sys
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xopen import xopen

from ..datasets.errors import InputError
from ..datasets.files import PathLike, atomic_path, located
from .chains import Arrays

FORMAT_VERSION = 2
"""Version 2 added the open vocabulary. A file of version 1 reads as one without it."""
SEAL = b"wuglab sha256:"
MAX_BYTES = 16 * 2**30
MAX_HEADER_BYTES = 2**30


@dataclass
class Contents:
    """What a fit file holds."""

    header: dict[str, Any]
    """Anything that JSON can write: settings, words, trees."""
    arrays: Arrays = field(default_factory=dict)
    """Numeric arrays of any shape, for wuglab itself."""
    groups: dict[str, xr.Dataset] = field(default_factory=dict)
    """Groups for ArviZ, such as the posterior."""


def write(path: PathLike, contents: Contents) -> None:
    """Write a fit file atomically."""
    packed = ("byte", _pack(contents.header, contents.arrays))
    own = xr.Dataset({"packed": packed}, attrs={"format_version": FORMAT_VERSION})
    # HDF5 crashes the process when the disk fills under it, so it writes only to memory.
    image = io.BytesIO()
    tree = xr.DataTree.from_dict({**contents.groups, "wuglab": own})
    # Beside a Dask client, xarray asks the cluster for a lock named after `image`, which fails.
    dask = sys.modules.get("dask")
    with dask.config.set(scheduler="synchronous") if dask else nullcontext():
        tree.to_netcdf(image, engine="h5netcdf")
    data = image.getbuffer()
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.write(data)
        file.write(SEAL + hashlib.sha256(data).digest())


def read(path: PathLike) -> Contents:
    """Check a fit file against its checksum, and read it whole."""
    if not located(path).is_file():
        raise InputError("there is no such file", path)
    _require_sealed(path)
    try:
        with xr.open_datatree(located(path), engine="h5netcdf") as tree:
            _require_within_limit(tree.nbytes)
            groups = {name: node.to_dataset().load() for name, node in tree.children.items()}
        if (version := groups["wuglab"].attrs["format_version"]) <= FORMAT_VERSION:
            return Contents(*_unpack(groups.pop("wuglab")["packed"].values), groups)
    # HDF5 reports damage through most built-in exception types.
    except Exception as error:
        raise InputError(f"is damaged, or is not a wuglab fit ({error})", path) from error
    raise InputError(f"has format version {version}; upgrade wuglab to open it", path)


def _require_sealed(path: PathLike) -> None:
    """HDF5 can loop for ever on a damaged file, so it sees none that fails this."""
    end = located(path).stat().st_size - len(SEAL) - hashlib.sha256().digest_size
    if end > 0:
        data = np.memmap(located(path), mode="r").data
        if data[end:] == SEAL + hashlib.sha256(data[:end]).digest():
            return
    raise InputError("is damaged, or is not a wuglab fit (it has no matching checksum)", path)


def _pack(header: dict[str, Any], arrays: Arrays) -> NDArray[np.uint8]:
    stored = {name: _narrowed(values) for name, values in arrays.items()}
    index = {k: (v.shape, v.dtype.str, stored[k].dtype.str) for k, v in arrays.items()}
    buffer = io.BytesIO()
    with xopen(buffer, "wb", compresslevel=1, threads=0, format="gz") as file:
        file.write(json.dumps([header, index]).encode() + b"\n")
        for values in stored.values():
            file.write(values.tobytes())
    return np.frombuffer(buffer.getvalue(), np.uint8)


def _unpack(packed: NDArray[np.uint8]) -> tuple[dict[str, Any], Arrays]:
    with xopen(io.BytesIO(packed.tobytes()), "rb", threads=0, format="gz") as file:
        header, index = json.loads(file.readline(MAX_HEADER_BYTES))
        _require_within_limit(
            sum(abs(math.prod(shape)) * np.dtype(own).itemsize for shape, own, _ in index.values())
        )
        arrays = {}
        for name, (shape, own, stored) in index.items():
            data = file.read(abs(math.prod(shape)) * np.dtype(stored).itemsize)
            arrays[name] = np.frombuffer(data, stored).reshape(shape).astype(own)
    return header, arrays


def _narrowed(values: NDArray[Any]) -> NDArray[Any]:
    """Whole numbers in the fewest bytes that hold them all."""
    if values.dtype.kind not in "biuf":
        raise TypeError(f"a fit file holds arrays of numbers, not of {values.dtype}")
    if values.dtype.kind != "i" or not values.size:
        return values
    low, high = int(values.min()), int(values.max())
    return values.astype(np.min_scalar_type(high if low >= 0 else min(low, -high - 1)))


def _require_within_limit(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB")
