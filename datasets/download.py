"""Files too large to ship, pinned to a checksum."""

from pathlib import Path

import pooch

from .errors import InputError
from .files import PathLike


def fetch(url: str, sha256: str, folder: PathLike | None = None) -> Path:
    """Download a file once, into `folder` or the user's cache, and check it on every use."""
    name = f"{sha256[:12]}-{url.rpartition('/')[2]}"
    try:
        path = pooch.retrieve(url, f"sha256:{sha256}", name, folder or pooch.os_cache("wuglab"))
    except (OSError, ValueError) as error:
        raise InputError(f"could not fetch {url}: {error}") from error
    return Path(path)
