"""The fit file: versioned netCDF with numbers and text, and no code."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..datasets.errors import InputError
from ..datasets.files import PathLike, atomic_path
from .chains import Arrays

FORMAT_VERSION = 1
MAX_BYTES = 16 * 2**30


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
    header = np.frombuffer(json.dumps(contents.header).encode(), np.uint8)
    arrays = {"header": header, **contents.arrays}
    own = xr.Dataset(
        {
            name: ([f"{name}_{axis}" for axis in range(values.ndim)], values)
            for name, values in arrays.items()
        }
    )
    groups = {**contents.groups, "wuglab": own}
    own.attrs.update(format_version=FORMAT_VERSION, sha256=_checksum(groups))
    packed = {"zlib": True, "complevel": 1, "shuffle": True}
    encoding = {"/wuglab": {name: packed for name, values in arrays.items() if values.size > 999}}
    with atomic_path(path) as scratch:
        xr.DataTree.from_dict(groups).to_netcdf(scratch, engine="h5netcdf", encoding=encoding)


def read(path: PathLike) -> Contents:
    """Read a fit file whole, and check it against its checksum."""
    if not Path(path).is_file():
        raise InputError("there is no such file", path)
    try:
        with xr.open_datatree(Path(path), engine="h5netcdf") as tree:
            if tree.nbytes > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB")
            groups = {name: node.to_dataset().load() for name, node in tree.children.items()}
        version, checksum = (groups["wuglab"].attrs[key] for key in ("format_version", "sha256"))
        newer = version > FORMAT_VERSION
    # HDF5 reports damage through most built-in exception types.
    except Exception as error:
        raise InputError(f"is damaged, or is not a wuglab fit ({error})", path) from error
    if newer:
        raise InputError(f"has format version {version}; upgrade wuglab to open it", path)
    if _checksum(groups) != checksum:
        raise InputError("is damaged: its contents do not match its checksum", path)
    arrays = {str(name): value.values for name, value in groups.pop("wuglab").data_vars.items()}
    return Contents(json.loads(arrays.pop("header").tobytes()), arrays, groups)


def _checksum(groups: dict[str, xr.Dataset]) -> str:
    digest = hashlib.sha256()
    for _, group in sorted(groups.items()):
        for name in sorted(group.data_vars, key=str):
            if (values := group[name].values).dtype.kind in "biuf":
                digest.update(f"{name}{values.shape}".encode())
                digest.update(np.ascontiguousarray(values).tobytes())
    return digest.hexdigest()
